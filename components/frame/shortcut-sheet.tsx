import type { ReactElement } from 'react'
import { Kbd } from '@/components/ui'
import { SingleKeysSwitch } from './account-panel'
import { PLACES } from './places'

const SECTIONS: Record<string, [label: string, ...keys: string[]][]> = {
  Inbox: [
    ['Next request', 'J', 'ArrowDown'],
    ['Previous request', 'K', 'ArrowUp'],
    ['Open', 'Enter'],
    ['Go back', 'Escape'],
    ['Select', 'X'],
    ['Select all', 'Shift+X'],
    ['Search', '/'],
    ['Filter', 'F'],
  ],
  Request: [
    ['Pick an option or a duration', '1–9'],
    ['Focus Allow, or the answer', 'A'],
    ['Deny with a note', 'D'],
    ['Add a note', 'N'],
    ['Edit the arguments', 'E'],
    ['Snooze', 'H'],
    ['Hand on', 'O'],
    ['Submit the choice shown', 'Mod+Enter'],
  ],
  Sessions: [
    ['Next or previous session', 'J', 'K'],
    ['Review, or write a message', 'R'],
    ['Pause the open session', 'P'],
  ],
  'Go to': PLACES.map(({ label, keys }) => [label, keys]),
  Anywhere: [
    ['Command palette', 'Mod+K'],
    ['This sheet', '?'],
  ],
}

export function ShortcutSheet(): ReactElement {
  return (
    <div className="space-y-5">
      <SingleKeysSwitch />
      <div className="grid gap-x-10 gap-y-5 sm:grid-cols-2">
        {Object.entries(SECTIONS).map(([heading, rows]) => (
          <section key={heading}>
            <h3 className="mb-1 font-medium text-muted text-xs">{heading}</h3>
            <dl>
              {rows.map(([label, ...keys]) => (
                <div key={label} className="flex items-center justify-between gap-3 py-0.5">
                  <dt>{label}</dt>
                  <dd className="flex gap-1 text-muted">
                    {keys.map((key) => (
                      <Kbd key={key} keys={key} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </div>
  )
}
