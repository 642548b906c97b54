import { expect, test } from 'vitest'
import { nameKeyPress } from './keys.ts'

const plain = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false }

test.each([
  ['English', { key: 'j', code: 'KeyJ' }, 'J'],
  ['Caps Lock', { key: 'J', code: 'KeyJ' }, 'J'],
  ['Korean', { key: 'ㅓ', code: 'KeyJ' }, 'J'],
  ['Russian with Ctrl', { key: 'л', code: 'KeyK', ctrlKey: true }, 'Mod+K'],
  ['Dvorak', { key: 'j', code: 'KeyC' }, 'J'],
  ['French, where digits need Shift', { key: '1', code: 'Digit1', shiftKey: true }, '1'],
  ['German, where / is Shift+7', { key: '/', code: 'Digit7', shiftKey: true }, '/'],
  ['a shifted letter', { key: 'X', code: 'KeyX', shiftKey: true }, 'Shift+X'],
  ['Cmd', { key: 'Enter', code: 'Enter', metaKey: true }, 'Mod+Enter'],
  ['Alt', { key: 'd', code: 'KeyD', altKey: true }, 'Alt+D'],
])('names a key press on %s', (_layout, press, name) => {
  expect(nameKeyPress({ ...plain, ...press })).toBe(name)
})
