import { ENGINE_TOOLS } from '@farero/agents';
import { findSameFinding, hashText } from '@farero/store';
import type { FindingWords } from '@farero/workflows';
import { callerOf, defineRunTool, submit } from './tool.ts';

export const reportFinding = defineRunTool({
  ...ENGINE_TOOLS.report_finding,
  offeredTo: (plan) => plan.findings === true,
  run: async (call, { file, line, endLine, severity, title, detail, suggestion }) => {
    const { database, id } = call.host.run;
    const words: FindingWords = { title: title.trim().replace(/\s+/g, ' '), detail, suggestion };
    const text = hashText(JSON.stringify(words));
    const place = await call.caller.places.check(file, line, endLine);
    const report = { ...callerOf(call), place, severity, words: text.ref };
    // An agent whose turn was cut off may not remember the call, and make it again.
    const known = findSameFinding(database, id, report);
    return { finding: known ?? (await submit(call, { type: 'reportFinding', ...report }, [text])).finding };
  },
});

export const settleFinding = defineRunTool({
  ...ENGINE_TOOLS.settle_finding,
  offeredTo: (plan, role) => plan.findings === true && role === plan.roles[0],
  run: async (call, { finding, verdict, of, reason }) => {
    const text = reason === undefined ? undefined : hashText(reason);
    const input = { ...callerOf(call), finding, verdict, of, reason: text?.ref };
    await submit(call, { type: 'settleFinding', ...input }, text && [text]);
    return { finding, status: verdict };
  },
});
