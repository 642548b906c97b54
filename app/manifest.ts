import type { MetadataRoute } from 'next'

export default function manifest(): MetadataRoute.Manifest {
  return {
    id: '/',
    name: 'Beckon',
    short_name: 'Beckon',
    description: 'The inbox through which AI agents call a human as a tool.',
    start_url: '/inbox',
    scope: '/',
    display: 'standalone',
    background_color: '#f6f6f8',
    theme_color: '#f6f6f8',
    icons: [
      { src: '/icons/192.png', sizes: '192x192', type: 'image/png' },
      { src: '/icons/512.png', sizes: '512x512', type: 'image/png' },
      { src: '/icons/maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
  }
}
