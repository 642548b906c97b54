'use client'

import { type ReactElement, useState } from 'react'
import { Button, CodeBlock, Dialog, DialogActions, SecretBox } from '@/components/ui'
import type { AgentWithKey } from '@/lib/contract/agents'
import { snippetsFor } from './snippets'

export function KeyDialog({ agent, onClose }: { agent: AgentWithKey; onClose: () => void }): ReactElement {
  const snippets = snippetsFor(location.origin, agent.key)
  const [chosen, setChosen] = useState(0)
  const snippet = snippets[chosen]
  return (
    <Dialog open wide title={`Key for ${agent.name}`} onClose={onClose}>
      <SecretBox name="key" secret={agent.key} />
      <fieldset className="mt-4 mb-2 flex flex-wrap gap-1">
        <legend className="mb-1.5 font-medium">Use it with</legend>
        {snippets.map(({ name }, index) => (
          <Button
            key={name}
            size="sm"
            variant={index === chosen ? 'secondary' : 'ghost'}
            aria-pressed={index === chosen}
            onClick={() => setChosen(index)}
          >
            {name}
          </Button>
        ))}
      </fieldset>
      {snippet && <CodeBlock key={snippet.name} code={snippet.code} label={`Copy the ${snippet.name} snippet`} />}
      <DialogActions>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  )
}
