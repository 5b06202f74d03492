import path from 'node:path';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import { CLI, type BenchFolder } from '../harness/bench-folder.ts';
import { spreadSizes, writePackage } from '../write-package.ts';

const MB = 1_000_000;

/** Validating and installing a package of 3,000 files and 250 MB, against hashing and copying it. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  return [...(await measureTime(bench)), ...(await measureMemory(bench))];
}

async function measureTime(bench: BenchFolder): Promise<Figure[]> {
  const source = bench.folder('source');
  writePackage(source, spreadSizes(3000, 250 * MB));
  const { validate, install, tools } = await sampleInTurns(5, {
    validate: () => bench.farero(bench.folder('home'), ['plugins', 'validate', source]),
    install: () => bench.farero(bench.folder('home'), ['plugins', 'install', source, '--yes']),
    tools: () => {
      const copy = path.join(bench.folder('copy'), 'package');
      const hashing = bench.time('find', [source, '-type', 'f', '-exec', 'sha256sum', '{}', '+']);
      return { ...hashing, ms: hashing.ms + bench.time('cp', ['-r', source, copy]).ms };
    },
  });
  const figure = (what: string, ours: number): Figure => ({
    what: `${what}, 3,000 files and 250 MB`,
    unit: 'ms',
    ours,
    against: { name: '`sha256sum` and `cp -r`', value: medianOf(tools, 'ms') },
    atMost: 2,
  });
  const [validating, installing] = [medianOf(validate, 'ms'), medianOf(install, 'ms')];
  return [
    figure('`plugins validate`', validating),
    figure('`plugins install`', installing),
    figure('Validate and install together', validating + installing),
  ];
}

async function measureMemory(bench: BenchFolder): Promise<Figure[]> {
  const [small, large] = [bench.folder('small'), bench.folder('large')];
  writePackage(small, [MB]);
  writePackage(large, [200 * MB]);
  const compare = async (command: string, ...flags: string[]): Promise<Figure> => {
    const peakOf = (source: string): { mb: number } =>
      bench.measureMemory([CLI, 'plugins', command, source, ...flags], {
        env: { FARERO_HOME: bench.folder('home') },
      });
    const samples = await sampleInTurns(3, { small: () => peakOf(small), large: () => peakOf(large) });
    return {
      what: `Peak memory of \`plugins ${command}\` with a 200 MB file`,
      unit: 'MB',
      ours: medianOf(samples.large, 'mb'),
      against: { name: 'a 1 MB file', value: medianOf(samples.small, 'mb') },
      atMost: 1.1,
    };
  };
  return [await compare('validate'), await compare('install', '--yes')];
}
