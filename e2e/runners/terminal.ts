import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import type { Scene } from './scene.ts'

/** A coding agent in a real terminal: a tmux server of the scene's own. */
export class Terminal {
  constructor(readonly scene: Scene) {}

  #tmux(...args: string[]): Promise<string> {
    return this.scene.run('tmux', ['-u', '-S', join(this.scene.folder, 'tmux'), ...args])
  }

  async open(args: string[]): Promise<void> {
    await this.#tmux('new-session', '-d', '-x', '200', '-y', '50', '--', 'env', this.scene.program, ...args)
    await expect.poll(() => this.screen(), { timeout: 60_000 }).toMatch(/mode on|Ask Codex.*GPT|Type your message/s)
  }

  screen(): Promise<string> {
    return this.#tmux('capture-pane', '-p', '-J', '-S', '-200')
  }

  async press(key: string): Promise<void> {
    await this.#tmux('send-keys', key)
  }

  async type(line: string): Promise<void> {
    await this.#tmux('send-keys', '-l', line)
    await expect.poll(() => this.screen()).toContain(line)
    // An Enter that follows at once is taken for a part of a paste.
    await sleep(700)
    await this.press('Enter')
  }

  async close(): Promise<void> {
    const pid = Number(await this.#tmux('display-message', '-p', '#{pane_pid}'))
    await this.#tmux('kill-server')
    // A runner goes on writing to its home until it has exited.
    if (pid) await expect.poll(() => this.scene.run('cat', [`/proc/${pid}/status`])).not.toMatch(/^State:\s+[^Z\s]/m)
  }
}
