import { hash } from 'node:crypto';
import { indentedJson } from '@farero/base';
import { standingFindings } from '../findings/finding-words.ts';
import type { FindingView, RunView, TaskView } from '../run-view.ts';
import type { TaskTranscript } from '../transcript.ts';
import * as facts from './facts.ts';
import { escapeHtml as text, renderMarkdown } from './render-markdown.ts';
import { STYLE } from './style.ts';

const STYLE_HASH = hash('sha256', STYLE, 'base64');
const POLICY = `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`;

export function* htmlPage(run: RunView, transcripts?: Iterable<TaskTranscript>): Generator<string> {
  const { plan, report, result, questions } = run;
  yield pageHeader(run);
  if (report) yield section('Report', `<div class="card">${prose(report)}</div>`);
  if (run.findings.length > 0) yield section('Findings', findings(run));
  if (result !== undefined) yield section('Result', json(result));
  yield section('Objective', `<div class="card">${prose(plan.objective)}</div>`);
  yield section('Summary', `<ul class="card lines">${each('li', run.summary)}</ul>`);
  const rows = facts.roleRows(run).map((row) => `<tr>${each('td', row)}</tr>`);
  const head = `<thead><tr>${each('th', facts.ROLE_COLUMNS)}</tr></thead>`;
  yield section(
    'Roles',
    `<div class="card roles"><table>${head}<tbody>${rows.join('')}</tbody></table></div>`,
  );
  yield '<section><h2>Tasks</h2><div class="card">';
  yield* tree(facts.childrenOf(run.tasks), undefined);
  yield '</div></section>\n';
  if (questions.length > 0) yield section('Questions', questions.map(question).join(''));
  yield section('Pinned plan', pinnedPlan(run));
  if (transcripts) {
    yield '<section><h2>Transcripts</h2><div class="card">';
    for (const { task, role, entries } of transcripts) {
      const said = entries.map(facts.entryFact).map(([label, body]) => `<h3>${text(label)}</h3>${pre(body)}`);
      yield folded(`${task} ${role}`, said.join(''));
    }
    yield '</div></section>\n';
  }
  yield '</main></body></html>\n';
}

function pageHeader(run: RunView): string {
  const title = text(facts.titleOf(run.plan));
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: run ${text(run.id)}</title>
<style>${STYLE}</style></head>
<body><main><header>
<p class="quiet">farero run <code>${text(run.id)}</code> of <code>${text(run.plan.workflow)}</code></p>
<h1>${title} ${badge(run.status)}</h1>
<div class="notices">${each('p', facts.notices(run))}</div>
${terms('totals', facts.totals(run))}</header>\n`;
}

function* tree(children: Map<string | undefined, TaskView[]>, parent: string | undefined): Generator<string> {
  const tasks = children.get(parent) ?? [];
  if (tasks.length === 0) return;
  yield '<ul class="tree">';
  for (const task of tasks) {
    yield `<li>${taskBody(task)}`;
    yield* tree(children, task.id);
    yield '</li>\n';
  }
  yield '</ul>';
}

function taskBody(task: TaskView): string {
  const { id, role, status, parent, attempts, prompt, report } = task;
  const aside = [id, facts.timeTaken(task), facts.endingOf(task)].filter(Boolean).join(' · ');
  const tries = attempts.map(
    (attempt, index) =>
      `<li class="${text(attempt.outcome)}">${text(facts.attemptWords(attempt, attempts[index - 1]))}</li>`,
  );
  return [
    `<p><b>${text(role)}</b> ${badge(status)} <span class="quiet">${text(aside)}</span></p>`,
    `<ol class="attempts">${tries.join('')}</ol>`,
    // The root's brief and report are the run's objective and report.
    parent === undefined ? '' : folded('Brief', prose(prompt)),
    parent === undefined || !report ? '' : folded('Report', prose(report)),
  ].join('');
}

function findings(run: RunView): string {
  const closed = facts.closedFindingLines(run);
  const rest =
    closed.length === 0
      ? ''
      : `<div class="card">${folded('Dismissed or fixed', `<ul>${each('li', closed)}</ul>`)}</div>`;
  return standingFindings(run.findings).map(findingCard).join('') + rest;
}

function findingCard(finding: FindingView): string {
  const { id, severity, title, detail, suggestion, reason } = finding;
  return [
    `<div class="card"><p><b>${text(`${id} ${title}`)}</b> ${badge(severity)}</p>`,
    `<p class="quiet">${text(facts.findingLine(finding))}</p>${prose(detail)}`,
    suggestion === undefined ? '' : `<h3>Suggested lines</h3>${pre(suggestion)}`,
    reason === undefined ? '' : `<h3>Verdict</h3><p>${text(reason)}</p>`,
    '</div>',
  ].join('');
}

function question({ id, task, text: asked, answer }: RunView['questions'][number]): string {
  const reply = answer === undefined ? '<h3>Not answered</h3>' : `<h3>Answer</h3>${prose(answer)}`;
  return `<div class="card"><h3>${text(`${id}, from ${task}`)}</h3>${prose(asked)}${reply}</div>`;
}

function pinnedPlan(run: RunView): string {
  const { roles } = run.plan;
  const briefs = roles.map((role) => folded(`Instructions of ${role.selector}`, pre(role.instructions)));
  const whole = folded('The whole plan, as JSON', json(run.plan));
  return `<div class="card">${terms('plan', facts.planFacts(run))}${briefs.join('')}${whole}</div>`;
}

function terms(kind: string, list: facts.Fact[]): string {
  const items = list.map(([label, value]) => `<div><dt>${text(label)}</dt><dd>${text(value)}</dd></div>`);
  return `<dl class="${kind}">${items.join('')}</dl>`;
}

const section = (title: string, html: string): string => `<section><h2>${title}</h2>${html}</section>\n`;
const folded = (title: string, html: string): string =>
  `<details><summary>${text(title)}</summary>${html}</details>`;
const each = (tag: string, items: string[]): string =>
  items.map((item) => `<${tag}>${text(item)}</${tag}>`).join('');
const badge = (status: string): string => `<span class="badge ${text(status)}">${text(status)}</span>`;
const prose = (markdown: string): string => `<div class="prose">${renderMarkdown(markdown)}</div>`;
const pre = (body: string): string => `<pre>${text(body)}</pre>`;
const json = (value: unknown): string => pre(indentedJson(value));
