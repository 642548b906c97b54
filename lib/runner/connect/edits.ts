/** Something that holds in a file for as long as a runner is connected. `file` is absolute. */
export type Edit = { file: string } & (
  | /** A setting, in JSON or, by the file's name, TOML. */ { path: string[]; value: unknown }
  | /** One more item in a list. */ { path: string[]; item: unknown }
  | /** Lines in a file that has `#` comments. */ { lines: string[] }
  | /** A file of Beckon's own. */ { text: string }
)
