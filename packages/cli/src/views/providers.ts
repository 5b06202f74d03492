import type { ProviderListing } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { bold, dim, facts, line, spaced, yellow, type Block, type Text } from '../output/blocks.ts';
import { emptyList } from './next-steps.ts';
import { commandWords } from './words.ts';

export function providerList(providers: ProviderListing[]): Outcome {
  if (providers.length === 0)
    return emptyList('No providers yet. Add claude, codex, gemini or opencode', 'providers add claude');
  return {
    stdout: spaced(providers.map((provider) => [line(bold(provider.name)), providerFacts(provider)])),
  };
}

export function providerAdded(provider: ProviderListing): Block[] {
  return [line('Added the provider ', bold(provider.name), '.'), providerFacts(provider)];
}

function providerFacts({ name, command, models, problem }: ProviderListing): Block {
  const [first, ...rest] = byMaker(models);
  return facts(
    [
      ['Command', commandWords(command)],
      ['Models', first ?? (name === 'browser' ? undefined : dim('none'))],
      ...rest.map((row): [string, Text] => ['', row]),
      ['Problem', problem && yellow(problem)],
    ],
    2,
  );
}

/** A row for each maker, since opencode can offer over a hundred models. */
function byMaker(models: ProviderListing['models']): Text[] {
  return [...new Set(models.map(({ maker }) => maker))].map((maker) => [
    dim(`${maker}: `),
    models.flatMap((model) => (model.maker === maker ? model.id : [])).join(', '),
  ]);
}
