'use client'

import { Download, Upload } from 'lucide-react'
import { type ReactElement, useRef, useState } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useOperation } from '@/components/queries/api'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { Button, Card, Code, Notice, RevealedText, Section, toast } from '@/components/ui'
import { LIMITS } from '@/lib/contract/common'
import { applyPolicy, getPolicy, type PolicyChange, type TeamPolicy } from '@/lib/contract/policy'
import { changePolicy, describeChanges } from '@/lib/core/policy/changes'
import type { Remark } from '@/lib/core/skills/yaml'
import { DryRun } from './dry-run'

/** Few visits need the YAML library. */
const policyFile = (): Promise<typeof import('@/lib/core/policy/file')> => import('@/lib/core/policy/file')

type Chosen = { name: string; current: TeamPolicy } & ({ change: PolicyChange } | { mistakes: Remark[] })

async function download(policy: TeamPolicy): Promise<void> {
  const href = `data:application/yaml,${encodeURIComponent((await policyFile()).writePolicy(policy))}`
  Object.assign(document.createElement('a'), { href, download: 'policy.yaml' }).click()
}

async function read(file: File, current: TeamPolicy): Promise<Chosen> {
  const bytes = new Uint8Array(await file.slice(0, LIMITS.bodyBytes + 1).arrayBuffer())
  return { name: file.name, current, ...(await policyFile()).readPolicyFile(bytes, current) }
}

function Lines({ of }: { of: string[] }): ReactElement {
  return (
    <ul className="wrap-anywhere list-disc space-y-0.5 pl-5">
      {[...new Set(of)].map((line) => (
        <li key={line}>
          <RevealedText text={line} />
        </li>
      ))}
    </ul>
  )
}

function ChosenFile({ chosen, onClose }: { chosen: Chosen; onClose: () => void }): ReactElement {
  const { name, current } = chosen
  if ('mistakes' in chosen)
    return (
      <Notice role="alert" tone="danger" title={`${name} was not applied`} className="w-full">
        <Lines of={chosen.mistakes.map(({ line, message }) => `Line ${line}: ${message}`)} />
      </Notice>
    )
  const changes = describeChanges(current, changePolicy(current, chosen.change))
  return (
    <ConfirmAction
      wide
      title={`Apply ${name}?`}
      confirmLabel="Apply"
      operation={applyPolicy}
      input={{ body: { ...chosen.change, expected: current } }}
      onDone={() => toast('Policy applied.')}
      onClose={onClose}
    >
      <Lines of={changes.length > 0 ? changes : ['It says what is already in force.']} />
      <DryRun change={chosen.change} />
    </ConfirmAction>
  )
}

export function PolicyFileSection(): ReactElement {
  const canAdminister = useCanAdminister()
  const policy = useOperation(getPolicy, {}).data
  const picker = useRef<HTMLInputElement>(null)
  const [chosen, setChosen] = useState<Chosen | null>(null)
  async function choose(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0]
    if (file && policy) setChosen(await read(file, policy))
    // So that the same file can be chosen again, once it is mended.
    input.value = ''
  }
  return (
    <Section title="Policy file">
      <Card className="flex flex-wrap items-center gap-3">
        <p className="min-w-0 flex-1 basis-64">
          Rules, caps and the policy of new agents, as YAML to review in git. <Code>beckon policy</Code> does the same.
        </p>
        <Button icon={Download} disabled={!policy} onClick={() => policy && download(policy)}>
          Export
        </Button>
        {canAdminister && (
          <Button icon={Upload} disabled={!policy} onClick={() => picker.current?.click()}>
            Apply a file
          </Button>
        )}
        <input ref={picker} hidden type="file" onChange={(event) => choose(event.target)} />
        {chosen && <ChosenFile chosen={chosen} onClose={() => setChosen(null)} />}
      </Card>
    </Section>
  )
}
