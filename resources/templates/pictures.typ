// Each picture on a page of its own size. Its PDF is rounded up to whole points, and that spare edge is cut off.
#let pictures = json(bytes(sys.inputs.pictures)).map(bytes)
#for ((width, height, factor), picture) in json(bytes(sys.inputs.data)).zip(pictures) {
  let whole(length) = calc.ceil(length / factor - 1e-6) * factor * 1pt
  page(width: width * 1pt, height: height * 1pt, margin: 0pt, {
    place(top + left, box(width: whole(width), height: whole(height), image(picture, format: "pdf", width: 100%)))
  })
}
