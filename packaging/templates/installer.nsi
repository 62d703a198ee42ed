; The Windows installer. systems/windows.py defines the names in capitals, and writes the lists.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor ${COMPRESSOR}

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include "${LISTS}"

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\RegDesk"
!define PROGRAM "$INSTDIR\${WINDOWED}"
!define UNINSTALLER "$INSTDIR\uninstall.exe"

Name "RegDesk"
BrandingText "RegDesk ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\RegDesk"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows' own language chooses between them.
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "SimpChinese"
LangString ProjectKind ${LANG_ENGLISH} "RegDesk project"
LangString ProjectKind ${LANG_SIMPCHINESE} "RegDesk 项目"
LangString DataKind ${LANG_ENGLISH} "Data file"
LangString DataKind ${LANG_SIMPCHINESE} "数据文件"
LangString StillRunning ${LANG_ENGLISH} "RegDesk is running. Save your work, close it, and choose Retry."
LangString StillRunning ${LANG_SIMPCHINESE} "RegDesk 正在运行。请保存并关闭它，然后选择“重试”。"
LangString OldWindows ${LANG_ENGLISH} "RegDesk needs 64-bit Windows 10, version 1809 or later."
LangString OldWindows ${LANG_SIMPCHINESE} "RegDesk 需要 64 位 Windows 10 1809 或更高版本。"

; Windows lets nobody write to a running program.
!macro RequireClosed file
  ${DoWhile} ${FileExists} "${file}"
    ClearErrors
    FileOpen $0 "${file}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RegisterKind kind description
  WriteRegStr HKCU "${CLASSES}\${kind}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${kind}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "${CLASSES}\${kind}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

; This adds to Open With, and leaves the usual program for the ending as it is.
!macro Offer ending
  WriteRegStr HKCU "${CLASSES}\${ending}\OpenWithProgids" "RegDesk.Data" ""
!macroend

!macro Withdraw ending
  DeleteRegValue HKCU "${CLASSES}\${ending}\OpenWithProgids" "RegDesk.Data"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${ending}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${ending}"
!macroend

; Qt needs version 1809, which is build 17763. On ARM, only Windows 11 runs x64 programs.
Function .onInit
  ${If} ${IsNativeAMD64}
  ${AndIf} ${AtLeastBuild} 17763
    Return
  ${EndIf}
  ${IfNot} ${AtLeastBuild} 22000
    MessageBox MB_OK|MB_ICONSTOP "$(OldWindows)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  ; An earlier version's libraries must not mix with these.
  ReadRegStr $1 HKCU "${LISTING}" "InstallLocation"
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\uninstall.exe"
    !insertmacro RequireClosed "$1\${WINDOWED}"
    !insertmacro RequireClosed "$1\${CONSOLE}"
    ExecWait '"$1\uninstall.exe" /S _?=$1'
    Delete "$1\uninstall.exe"
    RMDir "$1"
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${FILES}"
  WriteUninstaller "${UNINSTALLER}"
  CreateShortcut "$SMPROGRAMS\RegDesk.lnk" "${PROGRAM}"

  !insertmacro RegisterKind "RegDesk.Project" "$(ProjectKind)"
  !insertmacro RegisterKind "RegDesk.Data" "$(DataKind)"
  WriteRegStr HKCU "${CLASSES}\.regdesk" "" "RegDesk.Project"
  !insertmacro ForEachDataType Offer
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" "DisplayName" "RegDesk"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

; Settings and recovery copies are the user's, and stay.
Section "Uninstall"
  !insertmacro RequireClosed "${PROGRAM}"
  !insertmacro RequireClosed "$INSTDIR\${CONSOLE}"

  Delete "$SMPROGRAMS\RegDesk.lnk"
  !insertmacro ForEachDataType Withdraw
  ReadRegStr $0 HKCU "${CLASSES}\.regdesk" ""
  ${If} $0 == "RegDesk.Project"
    DeleteRegKey HKCU "${CLASSES}\.regdesk"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\RegDesk.Project"
  DeleteRegKey HKCU "${CLASSES}\RegDesk.Data"
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}

  !insertmacro RemoveFiles
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
SectionEnd
