# Run with -P: writes OUTPUT, which defines FUNCTION(), declared in HEADER, for FILES below ROOT.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" text)
  string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"
absl::Span<const misfold::EmbeddedFile> misfold::${FUNCTION}() {
  static const EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
