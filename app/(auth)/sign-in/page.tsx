import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { SignIn } from '@/components/auth/sign-in'

export const metadata: Metadata = { title: 'Sign in' }

export default function SignInPage(): ReactElement {
  return <SignIn />
}
