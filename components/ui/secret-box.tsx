import { KeyRound } from 'lucide-react'
import type { ReactElement } from 'react'
import { CodeBlock } from './code-block'
import { Notice } from './notice'

/** A secret that the server will not show again. `name` completes "Copy this …": "key", "token". */
export function SecretBox({ name, secret }: { name: string; secret: string }): ReactElement {
  return (
    <Notice tone="warning" icon={KeyRound} title={`Copy this ${name} now. It is shown only once.`}>
      <div data-testid="secret" className="mt-2">
        <CodeBlock code={secret} label={`Copy the ${name}`} />
      </div>
    </Notice>
  )
}
