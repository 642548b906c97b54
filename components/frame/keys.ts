type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>

export const TEXT_ENTRY = 'textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=button])'

/** The letter or digit meant. A Korean or Cyrillic layout reports its own letter, so the key's position decides. */
function baseKey({ key, code }: KeyPress): string {
  if (/^[!-~]$/.test(key)) return key.toUpperCase()
  return /^(?:Key|Digit)(\w)$/.exec(code)?.[1] ?? key
}

/** Names a key press the way shortcuts are written: `J`, `Shift+X`, `?`, `Mod+Enter`. */
export function nameKeyPress(press: KeyPress): string {
  const key = baseKey(press)
  // Whether `?` or `1` needs Shift depends on the layout, so Shift counts only with letters and named keys.
  const shifted = press.shiftKey && /^[A-Z]/.test(key)
  return [(press.ctrlKey || press.metaKey) && 'Mod', press.altKey && 'Alt', shifted && 'Shift', key]
    .filter(Boolean)
    .join('+')
}

/** Safari ends the composition before it sends the confirming Enter, which it marks only with code 229. */
export function isComposing(event: Pick<KeyboardEvent, 'isComposing' | 'keyCode'>): boolean {
  return event.isComposing || event.keyCode === 229
}
