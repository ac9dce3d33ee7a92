; A per-user installer, which needs no administrator. `python -m scripts.package` defines
; VERSION, FOLDER (the frozen program), WORK (the icon and the list of removals) and OUT.

Unicode true
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
!include MUI2.nsh

Name "Perceptory"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
BrandingText "Perceptory ${VERSION}"

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Perceptory"
!define APP_PATH "Software\Microsoft\Windows\CurrentVersion\App Paths\perceptory.exe"
!define FILE_TYPE "Software\Classes\Perceptory.Experiment"
!define WINDOW "$INSTDIR\perceptoryw.exe"
InstallDir "$LOCALAPPDATA\Programs\Perceptory"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON "${WORK}\perceptory.ico"
!define MUI_UNICON "${WORK}\perceptory.ico"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing, nor could its files be replaced or removed.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "${WINDOW}"
    ClearErrors
    FileOpen $0 "${WINDOW}" a
    FileClose $0
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Perceptory is open. Close it, and then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro WaitUntilClosed
  ; An earlier version's files go first, since a stale library could be loaded in place of a new one.
  ${If} ${FileExists} "${WINDOW}"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; The shortcuts start in the user's documents.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Perceptory.lnk" "${WINDOW}"
  CreateShortcut "$SMPROGRAMS\Perceptory commands.lnk" "$SYSDIR\cmd.exe" \
    '/k path $INSTDIR;%path%& perceptory --help' "${WINDOW}"

  WriteRegStr HKCU "${APP_PATH}" "" "$INSTDIR\perceptory.exe"
  WriteRegStr HKCU "Software\Classes\.perceptory" "" "Perceptory.Experiment"
  WriteRegStr HKCU "${FILE_TYPE}" "" "Perceptory experiment"
  WriteRegStr HKCU "${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro RefreshFileTypes

  WriteRegStr HKCU "${LISTING}" DisplayName "Perceptory"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; Recovery copies and preferences are the user's own, and stay.
Section Uninstall
  !insertmacro WaitUntilClosed
  !include "${WORK}\removals.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Perceptory.lnk"
  Delete "$SMPROGRAMS\Perceptory commands.lnk"
  DeleteRegKey HKCU "${APP_PATH}"
  DeleteRegKey HKCU "Software\Classes\.perceptory"
  DeleteRegKey HKCU "${FILE_TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro RefreshFileTypes
SectionEnd
