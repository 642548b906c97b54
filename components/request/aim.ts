// Tracks which request the person's keys and clicks are meant for, so that a live change cannot send them to another.

/** A request as its card shows it. `version` changes with anything that a decision on it would rest on. */
export type Shown = { id: string; version: string; pending: boolean }

/** Where an event lands. `text` is a field of the card or of the dialog for many, and not the search. */
export type Place = { text: boolean; inCard: boolean }

export type Aim = {
  shown: Shown | undefined
  /** The version that was in view when the person began on this card. */
  begun: string | undefined
  /** For a moment after the card changed by itself, since a press may already have been on its way. */
  held: boolean
  /**
   * `writing`: into a field. `wary`: the card was settled while open, and the next key may still be meant for it.
   * `stray`: the field has gone from under the person, so their keys mean nothing. `caught`: such a key has come.
   */
  keys: 'commands' | 'writing' | 'wary' | 'stray' | 'caught'
  /** The rows checked for one decision on many, or null when not selecting. */
  checked: ReadonlySet<string> | null
  /** The row toggled last. */
  anchor: string
  /** Whether the person has turned to the card's own controls since they last checked a row. */
  inCard: boolean
}

export type AimEvent =
  | { type: 'show'; shown: Shown | undefined; byItself: boolean }
  | { type: 'steady' | 'reread' | 'sent' | 'failed' }
  | ({ type: 'key'; name: string } & Place)
  | ({ type: 'point' | 'focus' } & Place)
  | { type: 'check'; ids: readonly string[] | null }
  /** With `extend`, every row of `order` from the last one toggled. */
  | { type: 'toggle'; id: string; extend: boolean; order: readonly string[] }

export const NO_AIM: Aim = {
  shown: undefined,
  begun: undefined,
  held: false,
  keys: 'commands',
  checked: null,
  anchor: '',
  inCard: false,
}

const LEAVING_KEYS = ['J', 'K', '/', '?']
const isCharacter = (name: string): boolean => /^(Shift\+)?.$/u.test(name)
const isAstray = ({ keys }: Aim): boolean => keys === 'stray' || keys === 'caught'

function show(aim: Aim, shown: Shown | undefined, byItself: boolean): Aim {
  const before = aim.shown
  const cutOff = aim.keys === 'writing' || isAstray(aim)
  const stray = aim.keys === 'caught' ? 'caught' : 'stray'
  if (!shown || shown.id !== before?.id) {
    const keys = cutOff && (byItself || !shown) ? stray : 'commands'
    return { ...aim, shown, keys, begun: undefined, held: byItself, inCard: false }
  }
  if (before.pending && !shown.pending) return { ...aim, shown, keys: cutOff ? stray : 'wary' }
  return { ...aim, shown, held: aim.held || shown.version !== before.version }
}

function keysAfter(aim: Aim, name: string, inText: boolean): Aim['keys'] {
  if (name === 'Escape') return 'commands'
  if (inText) return isAstray(aim) || !name.endsWith('Enter') ? 'writing' : aim.keys
  if (isAstray(aim)) return 'caught'
  if (aim.keys !== 'wary') return 'commands'
  return isCharacter(name) && !LEAVING_KEYS.includes(name) ? 'caught' : 'wary'
}

function toggle(aim: Aim, id: string, extend: boolean, order: readonly string[]): Aim {
  const ids = [...(aim.checked ?? [])]
  const ends = [order.indexOf(aim.anchor), order.indexOf(id)]
  const range = extend && !ends.includes(-1) ? order.slice(Math.min(...ends), Math.max(...ends) + 1) : [id]
  const next = ids.includes(id) ? ids.filter((each) => !range.includes(each)) : [...ids, ...range]
  return { ...aim, checked: next.length > 0 ? new Set(next) : null, anchor: id, inCard: false }
}

export function nextAim(aim: Aim, event: AimEvent): Aim {
  const begun = aim.begun ?? aim.shown?.version
  switch (event.type) {
    case 'show':
      return show(aim, event.shown, event.byItself)
    case 'steady':
      return { ...aim, held: false }
    case 'reread':
      return { ...aim, begun: aim.shown?.version }
    case 'sent':
      return { ...aim, begun: undefined, keys: 'commands' }
    case 'failed':
      return { ...aim, begun }
    case 'key':
      return { ...aim, begun, keys: keysAfter(aim, event.name, event.text) }
    case 'point':
      return {
        ...aim,
        begun: event.inCard ? begun : aim.begun,
        keys: event.text ? 'writing' : 'commands',
        inCard: aim.inCard || event.inCard,
      }
    // The page moves the focus too, so that alone does not show that the person has noticed anything.
    case 'focus':
      return {
        ...aim,
        begun: event.inCard ? begun : aim.begun,
        keys: event.text ? 'writing' : aim.keys,
        inCard: aim.inCard || event.inCard,
      }
    case 'check':
      return { ...aim, checked: event.ids && new Set(event.ids), inCard: false }
    case 'toggle':
      return toggle(aim, event.id, event.extend, event.order)
  }
}

/** Whether the key that led to `aim` must do nothing. The browser's own keys, such as reload, are left alone. */
export const swallows = (aim: Aim, name: string): boolean =>
  aim.keys === 'caught' && (isCharacter(name) || /(Enter|Tab|Arrow\w+)$/.test(name))

/** Keys go to the selection even once all its rows are gone, or one meant for many would fall to the open card. */
export const isOnChecked = ({ checked, inCard }: Aim): boolean => checked !== null && !inCard

/** The request is no longer the one that the person began on, and they have not said that they read it again. */
export const hasChanged = ({ shown, begun }: Aim): boolean => begun !== undefined && begun !== shown?.version

export const mayDecide = (aim: Aim, { id, version }: Shown): boolean =>
  aim.shown?.id === id &&
  aim.shown.version === version &&
  aim.shown.pending &&
  !aim.held &&
  !hasChanged(aim) &&
  !isAstray(aim)
