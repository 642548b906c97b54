/** People are sent to `localhost`, since passkeys refuse an IP address. Programs keep to 127.0.0.1. */
export const forPeople = (url: string): string => url.replace(/^http:\/\/127\.0\.0\.1(?=:|$)/, 'http://localhost')
