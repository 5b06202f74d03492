import { sendEvents, sendJson } from '../support/mock-model.ts';
import { gemini } from './gemini.ts';

/** Gemini with a Google login. It talks to Code Assist, which wraps the requests and answers of the Gemini API. */
export const geminiWithGoogleLogin = {
  ...gemini,
  pointAt: (url) => ({ shell: {}, quiet: { CODE_ASSIST_ENDPOINT: url, METADATA_SERVER_DETECTION: 'none' } }),
  wire: {
    read: ({ url, body }) =>
      url.includes(':streamGenerateContent')
        ? gemini.wire.read({ url: `models/${body.model}:streamGenerateContent`, body: body.request })
        : undefined,
    aside({ url }, response) {
      const account = { currentTier: { id: 'standard-tier' }, cloudaicompanionProject: 'dummy-project' };
      sendJson(response, 200, url.endsWith(':loadCodeAssist') ? account : {});
    },
    answer(_, response, { text, tool }) {
      const candidates = [
        {
          content: { role: 'model', parts: [tool ? { functionCall: tool } : { text }] },
          finishReason: 'STOP',
        },
      ];
      const usageMetadata = { promptTokenCount: 100, cachedContentTokenCount: 40, candidatesTokenCount: 10 };
      sendEvents(response, [[undefined, { response: { candidates, usageMetadata } }]]);
    },
  },
};
