// Reads a page of a login by the rules of Page.cs and FormFiller.cs. LoginPageTests runs one table of pages through both.

import { currentCode } from './totp.js';

/** @import { Selection } from 'k6/html' */

/**
 * @typedef {{ name: string, password: string, totp?: import('./totp.js').Totp }} User
 * @typedef {{ user: User, redirectUri: string, isPlain: boolean, userField?: string, passwordField?: string }} Login
 * @typedef {{ element: Selection, name: string, type: string, value: string | undefined }} Input
 * @typedef {{ kind: string, action: string, fields: string[][] }} Form Each field is a name and a value.
 * @typedef {{ form?: Form, redirect?: string, obstacle?: string }} Page Each part is undefined if the page has none.
 */

// In order of preference, for a page that has several forms.
const KINDS = ['callback', 'password', 'code', 'username', 'consent'];
const DECLINES = /\b(?:cancel|deny|decline|reject|abort|no|back|log ?out|forgot)\b/i;
const AGREES = /\b(?:accept|allow|approve|authori[sz]e|confirm|consent|continue|grant|yes)/i;
const USER_NAME = /user|login|mail|identifier/i;
const SECOND_FACTOR = /otp\b|one-time-code|two.?factor|2fa|mfa|verification.?code|authenticator|(?:^|\.)code /i;
const CAPTCHAS = "[class*='captcha' i], [class*='cf-turnstile'], input[name*='captcha' i], script[src*='captcha' i], iframe[src*='captcha' i]";
const NOT_TEXT = /^(?:hidden|password|checkbox|radio|submit|button|reset|image|file|number|search|url|date|time|range|color)$/;

/** @param {string} url */
export const originOf = (url) => url.match(/^[a-z]+:\/\/[^/?#]+/i)?.[0].toLowerCase().replace(/^(https:.*):443$|^(http:.*):80$/, '$1$2');
/** @type {(one: string, other: string) => boolean} */
export const isSamePlace = (one, other) => placeOf(one) === placeOf(other);

/** @param {string} url */
function placeOf(url) {
  const [place] = url.split(/[?#]/);
  return originOf(place) ? originOf(place) + (pathOf(place) || '/') : place;
}

/** @param {string} url */
export const pathOf = (url) => url.replace(/^[a-z]+:\/\/[^/?#]+/i, '').split(/[?#]/)[0];

/**
 * RFC 3986, section 5.2. k6 has no URL class.
 * @param {string} base
 * @param {string} link
 */
export function resolve(base, link) {
  if (/^[a-z][\w+.-]*:/i.test(link)) return link;
  if (link.startsWith('//')) return base.split('//')[0] + link;
  if (link === '' || link.startsWith('#')) return base.split('#')[0] + link;
  if (link.startsWith('?')) return base.split(/[?#]/)[0] + link;

  const [path] = link.split(/[?#]/);
  const folder = path.startsWith('/') ? '' : pathOf(base).replace(/[^/]*$/, '') || '/';
  const segments = [];
  for (const segment of (folder + path).replace(/\/(\.\.?)$/, '/$1/').split('/').slice(1)) {
    if (segment === '..') segments.pop();
    else if (segment !== '.') segments.push(segment);
  }
  return `${originOf(base)}/${segments.join('/')}${link.slice(path.length)}`;
}

/**
 * @param {Selection} document
 * @param {string} url
 * @param {Login} login
 * @returns {Page}
 */
export function readPage(document, url, login) {
  const base = resolve(url, document.find('base').attr('href') ?? '');

  /**
   * An empty link is the page itself, whatever its base.
   * @param {string} link
   */
  const locate = (link) => (link === '' ? url : resolve(base, link));
  const forms = document.find('form').toArray().flatMap((form) => fill(form, locate, login) ?? []);
  const [form] = forms.sort((one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind));
  const refresh = form ? undefined : document.find("meta[http-equiv='refresh' i]").attr('content')?.match(/^\s*\d(?:\.\d*)?\s*[;,][^=]*=['"]*(.*?)['"]*$/)?.[1];
  return { form, redirect: refresh === undefined ? undefined : locate(refresh), obstacle: findObstacle(document, form) };
}

/**
 * @param {Selection} document
 * @param {Form | undefined} form
 */
function findObstacle(document, form) {
  if (document.find(CAPTCHAS).size() > 0) return 'a CAPTCHA';
  return form?.kind !== 'code' && document.find('input').toArray().some(isCode) ? 'a second factor' : undefined;
}

/** @type {(element: Selection, attribute: string) => boolean} */
const has = (element, attribute) => element.attr(attribute) !== undefined;
/** @param {Selection} input */
const purposeOf = (input) => `${input.attr('name') ?? ''} ${input.attr('autocomplete') ?? ''}`;
/** @param {Selection} element */
const typeOf = (element) => element.attr('type')?.toLowerCase() ?? (element.is('button') ? 'submit' : 'text');
/** @param {Selection} input */
const isCode = (input) => !['hidden', 'checkbox', 'radio', 'submit'].includes(typeOf(input)) && SECOND_FACTOR.test(purposeOf(input));
/** @param {Selection} button */
const labelOf = (button) => `${button.attr('name') ?? ''} ${button.attr('value') ?? ''} ${button.text()}`;
/** @param {Selection} element */
const nameOf = (element) => element.attr('name') ?? '';

/**
 * @param {Selection} form
 * @param {(link: string) => string} locate
 * @param {Login} login
 * @returns {Form | undefined}
 */
function fill(form, locate, login) {
  const inputs = form.find('input[name]').toArray()
    .filter((element) => element.attr('name') && !has(element, 'disabled'))
    .map((element) => ({ element, name: nameOf(element), type: typeOf(element), value: element.attr('value') }));
  const texts = inputs.filter(({ type }) => !NOT_TEXT.test(type));
  const passwords = inputs.filter(({ name, type }) => (login.passwordField ? name === login.passwordField : type === 'password'));
  const user = login.userField
    ? inputs.find(({ name }) => name === login.userField)
    : texts.find(({ element }) => USER_NAME.test(purposeOf(element))) ?? (passwords.length > 0 ? texts[0] : undefined);
  const code = login.user.totp && passwords.length === 0 ? inputs.find(({ element }) => isCode(element)) : undefined;
  const button = form.find("button, input[type='submit' i]").toArray().find((each) => typeOf(each) === 'submit' && !DECLINES.test(labelOf(each)));
  const action = locate(button?.attr('formaction') ?? form.attr('action') ?? '');

  function classify() {
    /** @param {string} wanted */
    const hides = (wanted) => inputs.some(({ name, type }) => type === 'hidden' && name === wanted);
    const isResponse = login.isPlain && hides('state') && (hides('code') || hides('id_token')) && passwords.length === 0;
    if (isResponse || isSamePlace(action, login.redirectUri)) return 'callback';

    // Two password fields are a registration or a change of password, and a GET would put the password in the server's logs.
    if (passwords.length > 1 || form.attr('method')?.toLowerCase() !== 'post') return undefined;
    if (passwords.length === 1) return 'password';
    if (code) return 'code';
    if (user && texts.length === 1) return 'username';
    const isComplete = !inputs.some(({ element, value }) => has(element, 'required') && !value);
    return button && AGREES.test(labelOf(button)) && isComplete ? 'consent' : undefined;
  }

  /** @param {Input} input */
  function valueOf(input) {
    if (input === code && login.user.totp) return currentCode(login.user.totp);
    if (input === user) return login.user.name;
    if (passwords.includes(input)) return login.user.password;
    return input.value ?? (isTick(input) ? 'on' : '');
  }

  // A list, as a name can repeat: Duende's consent page has one checkbox for each scope.
  const fields = [
    ...inputs.filter(isSubmitted).map((input) => [input.name, valueOf(input)]),
    ...form.find('select[name]').toArray().map((select) => [nameOf(select), chosen(select)]),
    ...(button?.attr('name') ? [[nameOf(button), button.attr('value') ?? '']] : []),
  ];
  const kind = classify();
  return kind && { kind, action, fields };
}

/** @type {(input: Input) => boolean} */
const isTick = ({ type }) => type === 'checkbox' || type === 'radio';
/** @param {Input} input */
const isSubmitted = (input) => (isTick(input) ? has(input.element, 'checked') : !['submit', 'button', 'reset', 'image', 'file'].includes(input.type));

/** @param {Selection} select */
function chosen(select) {
  const options = select.find('option').toArray();
  const option = options.find((each) => has(each, 'selected')) ?? options[0];
  return option?.attr('value') ?? option?.text().trim() ?? '';
}
