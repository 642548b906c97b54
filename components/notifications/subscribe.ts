import { call } from '@/components/queries/api'
import { nameThisBrowser } from '@/components/shared/browser-name'
import { obtainPushKey, subscribeToPush } from '@/lib/contract/notifications'

/** Call it straight from a press, since only then will a browser ask for permission. */
export async function subscribeThisBrowser(): Promise<void> {
  if (!isSecureContext) throw new Error('Browsers allow push only over https. Ask whoever runs Beckon to serve it so.')
  if (!('PushManager' in window))
    throw new Error('This browser has no push. On an iPhone or iPad, add Beckon to the Home Screen and open it there.')
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error('Notifications are blocked for this site. Allow them in the browser’s settings, then try again.')

  const { public_key } = await call(obtainPushKey, {})
  await navigator.serviceWorker.register('/sw.js')
  const { pushManager } = await navigator.serviceWorker.ready
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key })
  const { p256dh = '', auth = '' } = subscription.toJSON().keys ?? {}
  await call(subscribeToPush, {
    body: { endpoint: subscription.endpoint, keys: { p256dh, auth }, name: nameThisBrowser() },
  })
}
