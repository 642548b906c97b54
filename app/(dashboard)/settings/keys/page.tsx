export { KeysSection as default } from '@/components/keys/keys-section'
