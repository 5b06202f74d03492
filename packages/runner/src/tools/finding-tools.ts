import { ENGINE_TOOLS } from '@farero/agents';
import { findSameFinding, hashText } from '@farero/store';
import type { FindingWords } from '@farero/workflows';
import { callerOf, defineRunTool, submit } from './tool.ts';

export const reportFinding = defineRunTool({
  ...ENGINE_TOOLS.report_finding,
  offeredTo: (plan) => plan.findings === true,
  run: async (call, input) => {
    const { line, endLine, severity, title, detail, suggestion } = input;
    const {
      run: { database, id },
      masker,
    } = call.host;
    const unmasked = call.unmasked as typeof input;
    const words: FindingWords = {
      title: title.trim().replace(/\s+/g, ' ').toWellFormed(),
      detail: detail.toWellFormed(),
      // A suggestion can be committed as it is, and a mask in it would break the code.
      suggestion: suggestion === unmasked.suggestion ? suggestion?.toWellFormed() : undefined,
    };
    const text = hashText(JSON.stringify(words));
    const found = await call.caller.places.check(unmasked.file.toWellFormed(), line, endLine);
    const place = { ...found, file: masker.mask(found.file) };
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
    const text = reason === undefined ? undefined : hashText(reason.toWellFormed());
    const input = { ...callerOf(call), finding, verdict, of, reason: text?.ref };
    await submit(call, { type: 'settleFinding', ...input }, text && [text]);
    return { finding, status: verdict };
  },
});
