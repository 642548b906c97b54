import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { attempt } from '../../facts/real-path.ts'
import { startedAt } from '../../hooks/api.ts'
import type { ToolUse } from '../../hooks/types.ts'

const TAIL_BYTES = 64 * 1024
const CANCELLED = /^\{.*"timestamp":"([^"]+)","type":"info","content":"Request cancelled\."/gm

function tailOf(file: string): string {
  const [fd, tail] = [openSync(file, 'r'), Buffer.alloc(TAIL_BYTES)]
  try {
    const length = readSync(fd, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(fd).size - TAIL_BYTES))
    return tail.toString('utf8', 0, length)
  } finally {
    closeSync(fd)
  }
}

/** Gemini CLI neither stops nor tells a hook when the person cancels. Only its transcript shows that. */
export function wasCancelled({ transcript }: ToolUse): boolean {
  const text = (transcript && attempt(() => tailOf(transcript))) || ''
  return [...text.matchAll(CANCELLED)].some(([, time = '']) => Date.parse(time) >= startedAt())
}
