// The printed report. regdesk/export/pdf.py prepares the data; its strings are only ever placed as text.
#let report = json(bytes(sys.inputs.data))
#let pictures = json(bytes(sys.inputs.pictures)).map(bytes)

// In Chinese text, quotation marks and dashes come from the Chinese font.
#let family((latin, chinese)) = if report.language == "zh" {
  latin.map(name => (name: name, covers: "latin-in-cjk")) + chinese
} else { latin + chinese }
#let serif = family(report.fonts.serif)
#let sans = family(report.fonts.sans)
#let grey = luma(80)
#let small = report.table_type * 1pt
#let tones = (good: rgb("#009e73"), note: rgb("#0072b2"), warning: rgb("#d55e00"))

// The usual Chinese text fonts have no bold of their own.
#let heavy(body) = {
  show regex("\p{Han}+"): set text(stroke: 0.02em)
  text(weight: "bold", body)
}
#let looks = (i: text.with(style: "italic"), b: heavy, sub: sub, sup: super, box: box, nobr: box)
#let styled(runs) = for (words, styles) in runs {
  styles.fold(text(words), (body, style) => looks.at(style)(body))
}

#set document(title: report.title, author: if report.author == "" { () } else { report.author })
#set text(font: serif, size: 10.5pt, lang: report.language, hyphenate: false, number-width: "tabular")
#set text(top-edge: 0.75em, bottom-edge: -0.2em)
#set par(leading: if report.language == "zh" { 0.55em } else { 0.38em }, spacing: 0.8em)
#set super(typographic: false, size: 0.68em)
#set sub(typographic: false, size: 0.68em)
// Above a table that began on an earlier page. Asked within the table, this would have it laid out again.
#let carried-over = context {
  let edges = query(selector(<table-edge>).before(here()))
  if edges != () and edges.last().value != none {
    place(bottom + left, dy: 9.5pt * 0.95 - 1.5 * small, text(9.5pt, edges.last().value))
  }
}
#set page(
  header: carried-over,
  header-ascent: 0pt,
  width: report.paper.at(0) * 1pt,
  height: report.paper.at(1) * 1pt,
  margin: report.margin * 1pt,
  footer: context align(center, text(small, grey, counter(page).display("1 / 1", both: true))),
)
// Typst closes up such a pair by half a character, but WenQuanYi centres its brackets, so they would touch.
#show regex("）[，。；：、]"): set text(tracking: 0.25em)
#show heading: set text(font: sans)
#show heading: heavy
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 1): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(10.5pt)
#show heading.where(level: 2): set block(above: 1.4em, below: 0.7em)

#let notes(item) = for note in item.notes {
  block(above: 0.45em, text(8.5pt, styled(note)))
}

#let cell(each, head: false) = table.cell(
  colspan: each.span,
  align: (left: left, center: center, right: right).at(each.side) + if head { bottom } else { top },
  inset: (left: each.before * 1em, right: each.after * 1em, y: if head { 0.38em } else { 0.3em }),
  if each.bold { heavy(styled(each.text)) } else { styled(each.text) },
)

#let group(each) = table.cell(colspan: each.span, inset: (x: 0.3em, y: 0em), align: center + bottom, {
  if each.text != () { block(width: 100%, inset: (y: 0.38em), stroke: (bottom: 0.4pt), styled(each.text)) }
})

// The heavy rules belong to the block, so that each page of a long table has both.
#let three-lines(part, continued) = block(above: 0.45em, below: 0pt, stroke: (y: 1pt), inset: (bottom: 1.5pt), {
  set text(small)
  set par(leading: 0.18em)
  set table.cell(breakable: part.tall)
  // A cell in an extra column of no width ties together the rows that it spans.
  let tie(rows) = if rows > 0 { (table.cell(inset: 0pt, rowspan: rows, none),) } else { () }
  [#metadata(continued)<table-edge>]
  table(
    columns: (0pt, ..part.widths.map(width => width * 1em)),
    stroke: none,
    table.header(
      table.cell(inset: 0pt, rowspan: part.head.len(), none),
      ..part.head.slice(0, -1).flatten().map(group),
      ..part.head.last().map(cell.with(head: true)),
      table.hline(stroke: 0.5pt),
    ),
    ..part.rowspans.zip(part.body).map(((rows, cells)) => tie(rows) + cells.map(cell)).flatten(),
  )
  [#metadata(none)<table-edge>]
})

#let table-of(item) = for (place, part) in item.parts.enumerate() {
  block(above: 1.3em, below: 1.3em, width: 100%, breakable: part.long, {
    block(sticky: true, text(9.5pt, if place == 0 { styled(item.caption) } else { item.continued }))
    three-lines(part, item.continued)
    if place == item.parts.len() - 1 { notes(item) }
  })
}

#let picture(each) = image(pictures.at(each.index), format: "pdf", width: each.width * 1pt)

#let figure-of(item) = for (place, each) in item.pictures.enumerate() {
  block(above: 1.3em, below: 1.3em, width: 100%, breakable: false, {
    align(center, picture(each))
    block(above: 0.5em, text(9.5pt, if place == 0 { styled(item.caption) } else { item.continued }))
    if place == item.pictures.len() - 1 { notes(item) }
  })
}

#let callout(item) = block(
  width: 100%,
  above: 1em,
  below: 1em,
  breakable: item.pictures == (),
  inset: (left: 9pt, y: 2pt),
  stroke: (left: 2pt + tones.at(item.tone)),
  {
    set text(10pt)
    set par(spacing: 0.55em)
    let words = {
      block(sticky: item.paragraphs != (), heavy(styled(item.title)))
      for each in item.paragraphs { par(styled(each)) }
    }
    let pictures = item.pictures.map(picture)
    if item.pictures.any(each => each.width < 200) {
      grid(columns: (1fr, auto), gutter: 10pt, words, ..pictures)
    } else { words + pictures.join() }
  },
)

#let equation(item) = {
  // One formula for each term, so that a line breaks only before a sign.
  let terms = item.terms.enumerate().map(((place, (sign, size, name))) => {
    let sign = if place > 0 { $#sign thick$ } else { $#sign$ }
    box(sign + styled(size) + if name != "" { $thin times thin$ + name })
  })
  let response = if item.hat { $hat(y)$ + "(" + item.response + ")" } else { text(item.response) }
  let line = response + $thick = thick$ + terms.join(" ")
  align(center, block(above: 1.1em, below: 1.1em, align(left, par(hanging-indent: 2em, leading: 0.55em, line))))
}

#let setters = (
  heading: item => heading(level: 2, styled(item.text)),
  paragraph: item => par(justify: true, styled(item.text)),
  working: item => pad(left: 2em, for line in item.lines { block(spacing: 0.6em, styled(line)) }),
  equation: equation,
  callout: callout,
  table: table-of,
  figure: figure-of,
)

#align(center, {
  let (title, author, subtitle) = report.front
  block(text(17pt, font: sans, heavy(styled(title))))
  if author != () { block(text(11pt, styled(author))) }
  if subtitle != () { block(text(9.5pt, grey, styled(subtitle))) }
})

#for section in report.sections {
  if section.opens != "" {
    if section != report.sections.first() { pagebreak() }
    align(center, text(15pt, font: sans, heavy(section.opens)))
  }
  heading(numbering: (..numbers) => section.number + h(0.3em), section.title)
  for item in section.blocks { setters.at(item.kind)(item) }
}
