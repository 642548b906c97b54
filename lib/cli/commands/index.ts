import type { Command } from 'commander'
import { addAsk } from './ask.ts'
import { addAudit } from './audit.ts'
import { addBackup } from './backup.ts'
import { addConfirm } from './confirm.ts'
import { addConnect } from './connect.ts'
import { addDemo } from './demo.ts'
import { addDoctor } from './doctor.ts'
import { addGrants } from './grants.ts'
import { addHook } from './hook.ts'
import { addInbox } from './inbox.ts'
import { addInit } from './init.ts'
import { addLogin } from './login.ts'
import { addMcp } from './mcp.ts'
import { addPrompt } from './prompt.ts'
import { addProxy } from './proxy.ts'
import { addResetPassword } from './reset-password.ts'
import { addRestore } from './restore.ts'
import { addRun } from './run.ts'
import { addServe } from './serve.ts'
import { addSkill } from './skill.ts'
import { addVerify } from './verify.ts'

/** Every command, in the order of the help. Each imports its heavy parts only when it runs. */
export const COMMANDS: ((program: Command) => void)[] = [
  addServe,
  addDemo,
  addInit,
  addBackup,
  addRestore,
  addConfirm,
  addResetPassword,
  addInbox,
  addAsk,
  addRun,
  addPrompt,
  addSkill,
  addGrants,
  addAudit,
  addVerify,
  addLogin,
  addConnect,
  addDoctor,
  addHook,
  addMcp,
  addProxy,
]
