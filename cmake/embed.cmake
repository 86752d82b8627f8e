# Run with -P: writes OUTPUT, which defines EmbeddedFiles() for FILES below ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" text)
  string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"targets/embedded.h\"
absl::Span<const misfold::EmbeddedFile> misfold::EmbeddedFiles() {
  static const EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
