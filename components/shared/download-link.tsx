import { Download } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { buttonClass } from '@/components/ui'

/** The browser streams it to a file, however large it is. With no `name`, the server names the file. */
export function DownloadLink({
  href,
  name = '',
  children,
}: {
  href: string
  name?: string
  children: ReactNode
}): ReactElement {
  return (
    <a href={href} download={name} className={buttonClass()}>
      <Download aria-hidden className="size-4" />
      {children}
    </a>
  )
}
