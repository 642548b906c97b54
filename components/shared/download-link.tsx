import { Download } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { buttonClass } from '@/components/ui'
import { JWKS_PATH } from '@/lib/contract/keys'

type Props = { href: string; name?: string; children: ReactNode }

/** The browser streams it to a file, however large it is. With no `name`, the server names the file. */
export function DownloadLink({ href, name = '', children }: Props): ReactElement {
  return (
    <a href={href} download={name} className={buttonClass()}>
      <Download aria-hidden className="size-4" />
      {children}
    </a>
  )
}

export function PublicKeysLink(): ReactElement {
  return (
    <DownloadLink href={JWKS_PATH} name="jwks.json">
      Public keys
    </DownloadLink>
  )
}
