import type { ProviderListing } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { bold, dim, facts, line, spaced, yellow, type Block } from '../output/blocks.ts';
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
  const offered = models.map(({ id, maker }, index) => [index === 0 ? '' : ', ', id, dim(` (${maker})`)]);
  return facts(
    [
      ['Command', commandWords(command)],
      ['Models', offered.length > 0 ? offered : name === 'browser' ? undefined : dim('none')],
      ['Problem', problem && yellow(problem)],
    ],
    2,
  );
}
