// Forms keep what was typed when they are refused, and say why beside it.
import { isAborted } from './api.js';
import { fill, h } from './dom.js';
import { messageOf } from './format.js';
import { notice, panel } from './widgets.js';

/** A control under its label. @type {(label: Child, control: Child, hint?: Child) => HTMLElement} */
export const field = (label, control, hint) => h('label.field', h('span', label), control, hint && h('small', hint));

/** @type {(label: Child, attributes: Attributes) => HTMLElement} */
export const tickBox = (label, attributes) => h('label.check', h('input', { type: 'checkbox', ...attributes }), label);

/**
 * A list to choose from, of pairs of value and label.
 * @type {(attributes: Attributes, choices: string[][], chosen?: string) => HTMLSelectElement}
 */
export const select = (attributes, choices, chosen) =>
  h(
    'select',
    attributes,
    choices.map(([value, label]) => h('option', { value: value || true, selected: value === chosen }, label)),
  );

/**
 * A form that calls submit once at a time, and shows what it throws above the buttons.
 * @type {(submit: (data: FormData) => unknown, fields: Child, buttons: Child) => HTMLFormElement}
 */
export function form(submit, fields, buttons) {
  const trouble = h('div');
  const element = h('form.stack', { onsubmit }, fields, trouble, h('.actions.buttons', buttons));
  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    fill(trouble);
    try {
      await submit(new FormData(element, event.submitter));
    } catch (error) {
      if (!isAborted(error)) fill(trouble, notice('failed', messageOf(error)));
    } finally {
      element.ariaBusy = null;
    }
  }
  return element;
}

/** The file that was chosen under a name, if one was. @type {(data: FormData, name: string) => File | undefined} */
export const fileOf = (data, name) => {
  const file = data.get(name);
  return file instanceof File && file.name ? file : undefined;
};

/** Whether the page that is being drawn answers a form, and was not opened by a link or by Back. */
let wasAsked = false;

/**
 * A form beside its answer. A narrow window has the answer below, and so scrolls to it.
 * @type {(question: HTMLFormElement, answer: HTMLElement) => HTMLElement}
 */
export function besideForm(question, answer) {
  const isBelow = () => answer.getBoundingClientRect().top > question.getBoundingClientRect().bottom;
  question.addEventListener('submit', () => (wasAsked = true));
  if (wasAsked) requestAnimationFrame(() => isBelow() && answer.scrollIntoView());
  wasAsked = false;
  return h('.with-form', panel(null, h('.padded', question)), answer);
}
