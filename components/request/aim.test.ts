import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hasChanged, isOnChecked, mayDecide, NO_AIM, nextAim, swallows } from './aim'

/** An inbox as the components wire it: a list, an open card whose field may have the focus, and the keys. */
function openInbox() {
  let aim = NO_AIM
  let made = 0
  const arrival = () => ({ id: `r${made++}`, version: '0', pending: true })
  const list = [arrival(), arrival(), arrival()]
  let open = list[0]
  let inField = false
  const decided = []
  const tell = (event) => {
    aim = nextAim(aim, event)
  }
  function show(request, byItself) {
    if (request.id !== open.id) tell({ type: 'show', shown: undefined, byItself: false })
    if (request.id !== open.id || !request.pending) inField = false
    open = request
    tell({ type: 'show', shown: request, byItself })
  }
  function change(at, changes) {
    const index = at % list.length
    if (!list[index].pending) return
    list[index] = { ...list[index], ...changes }
    if (list[index].id === open.id) show(list[index], false)
  }
  function key(name) {
    tell({ type: 'key', name, text: inField, inCard: inField })
    if (swallows(aim, name)) return
    if (name === 'Escape') inField = false
    if (name === 'Mod+Enter' && !isOnChecked(aim) && mayDecide(aim, open)) decided.push(open)
    if (inField) return
    const next = list[list.findIndex(({ id }) => id === open.id) + ({ J: 1, K: -1 }[name] ?? Number.NaN)]
    if (next) show(next, false)
    if (name === 'X') tell({ type: 'toggle', id: open.id, extend: false, order: list.map(({ id }) => id) })
    if ('DN'.includes(name) && open.pending && !isOnChecked(aim)) {
      inField = true
      tell({ type: 'focus', text: true, inCard: true })
    }
  }
  const steps = {
    key,
    arrive: (at) => list.splice(at % list.length, 0, arrival()),
    reorder: () => list.reverse(),
    edit: (at) => change(at, { version: `${++made}` }),
    settle: (at) => change(at, { pending: false }),
    advance: () => show(list.find(({ id, pending }) => pending && id !== open.id) ?? open, true),
    wait: () => tell({ type: 'steady' }),
  }
  show(open, false)
  const play = (script) => {
    for (const [step, given] of script) steps[step](given)
  }
  return { play, key, tell, decided, open: () => open, aim: () => aim }
}

const keys = (...names) => fc.tuple(fc.constant('key'), fc.constantFrom(...names))
const happenings = (...steps) => fc.tuple(fc.constantFrom(...steps), fc.nat(3))
const ELSEWHERE = ['arrive', 'reorder', 'edit', 'settle', 'wait', 'wait']
const PROSE = keys(...'JKDNXA2 ,', 'Shift+K', 'Enter', 'Tab', 'ArrowDown', 'Mod+Enter', 'Mod+Enter')
const script = (...kinds) => fc.array(fc.oneof(...kinds), { maxLength: 40, size: 'max' })
const check = (property) => fc.assert(property, { seed: 11, numRuns: 500 })

test('what is typed for one request decides that one as it was, or nothing', () => {
  let decisions = 0
  check(
    fc.property(script(PROSE, happenings(...ELSEWHERE, 'advance')), (steps) => {
      const inbox = openInbox()
      const meant = inbox.open()
      inbox.key('N')
      inbox.play(steps)
      for (const request of inbox.decided) expect(request).toEqual(meant)
      decisions += inbox.decided.length
    }),
  )
  expect(decisions).toBeGreaterThan(100)
})

test('a note begun just after the request ended decides nothing', () => {
  check(
    fc.property(script(PROSE, happenings(...ELSEWHERE)), (steps) => {
      const inbox = openInbox()
      inbox.play([['settle', 0], ['key', 'D'], ...steps])
      expect(inbox.decided).toEqual([])
    }),
  )
})

test('a key meant for the checked rows never decides the open card', () => {
  check(
    fc.property(script(keys('J', 'K', 'D', 'Mod+Enter'), happenings(...ELSEWHERE, 'advance')), (steps) => {
      const inbox = openInbox()
      inbox.play([['key', 'X'], ...steps])
      expect(inbox.decided).toEqual([])
    }),
  )
})

test('whatever came before, a person who looks again can decide', () => {
  check(
    fc.property(script(PROSE, happenings(...ELSEWHERE, 'advance')), (steps) => {
      const inbox = openInbox()
      inbox.play([...steps, ['key', 'Escape'], ['wait']])
      if (hasChanged(inbox.aim())) inbox.tell({ type: 'reread' })
      expect(mayDecide(inbox.aim(), inbox.open())).toBe(inbox.open().pending)
    }),
  )
})

test('a card that changes by itself rests for a moment, even if nothing was begun on it', () => {
  for (const step of ['edit', 'advance']) {
    const inbox = openInbox()
    inbox.play([[step, 0]])
    inbox.key('Mod+Enter')
    expect(inbox.decided).toEqual([])
    inbox.play([['wait']])
    inbox.key('Mod+Enter')
    expect(inbox.decided).toEqual([inbox.open()])
  }
})
