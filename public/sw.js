// Shows push messages. It caches nothing and handles no fetch: an approval must never be read from or sent to a copy.

self.addEventListener('install', () => self.skipWaiting())

self.addEventListener('push', (event) => {
  const { title, body, url } = event.data.json()
  // A later message about the same request replaces the earlier one.
  const options = { body, data: { url }, tag: url, renotify: true, icon: '/icons/192.png' }
  event.waitUntil(self.registration.showNotification(title, options))
})

async function openPage(url) {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true })
  const showing = windows.find((client) => client.url === url)
  return showing ? showing.focus() : self.clients.openWindow(url)
}

self.addEventListener('notificationclick', (event) => {
  event.notification.close()
  event.waitUntil(openPage(event.notification.data.url))
})
