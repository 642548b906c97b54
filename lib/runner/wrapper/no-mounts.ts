// The kernel lets user 0 change its settings with no capability at all. In a namespace of its own, root could mount a
// fresh /proc or cgroup tree that is writable again. So root's commands get this filter, for bubblewrap's --seccomp.

const MACHINES: Record<string, { id: number; mount: number }> = {
  x64: { id: 0xc000003e, mount: 165 },
  arm64: { id: 0xc00000b7, mount: 40 },
}
const [FSOPEN, FIRST_X32_CALL] = [430, 0x40000000]
const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06]
const [CALL, MACHINE] = [0, 4]
const [ALLOW, REFUSE] = [0x7fff0000, 0x00050001]

export function noMountsFilter(): Buffer {
  const machine = MACHINES[process.arch]
  if (!machine) throw new Error(`Root cannot be contained on ${process.arch}.`)
  // Each step has how many to skip if it holds, and if it does not.
  const steps = [
    [LOAD, 0, 0, MACHINE],
    [IF_EQUAL, 0, 5, machine.id],
    [LOAD, 0, 0, CALL],
    [IF_AT_LEAST, 3, 0, FIRST_X32_CALL],
    [IF_EQUAL, 2, 0, machine.mount],
    [IF_EQUAL, 1, 0, FSOPEN],
    [RETURN, 0, 0, ALLOW],
    [RETURN, 0, 0, REFUSE],
  ] as const
  const words = steps.flatMap(([code, yes, no, value]) => [code | (yes << 16) | (no << 24), value])
  return Buffer.from(Uint32Array.from(words).buffer)
}
