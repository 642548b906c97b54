export { Inbox as default } from '@/components/inbox/inbox'
