import { serverSubject } from './peer/subjects.ts'
const s = await serverSubject()
try { for (let i=0;i<6;i++){ const t=performance.now(); const a=await s.ask(0); const u=performance.now(); const r=await a.answer('x'); console.log(u-t|0, r.at-u|0, r.resumed)} } finally { await s.close() }
