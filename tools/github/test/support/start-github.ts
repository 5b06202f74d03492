import { expect, onTestFinished } from 'vitest';
import { emptyFolder } from '../../../testing/empty-folder.ts';
import { MockGitHub } from '../../mock/mock-github.ts';
import * as description from './description.ts';

/** A mock for this test, which fails if a request or a reply breaks GitHub's description. */
export async function startGitHub({ isPrivate = false } = {}): Promise<MockGitHub> {
  const github = await MockGitHub.start(emptyFolder(), { isPrivate, description });
  onTestFinished(() => {
    github.close();
    expect(github.violations).toEqual([]);
  });
  return github;
}
