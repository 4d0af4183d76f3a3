/** The ways in which a name is joined to its value. */
import type { Secrecy } from '../names.ts';

export interface Assignment {
  readonly name: string;
  readonly secrecy: Secrecy;
  /** The line up to the name, without its line number or diff mark. */
  readonly before: string;
  /** What joins the name to the value, with its spaces and any closing quote. */
  readonly link: string;
  /** Where the value starts. */
  readonly start: number;
}

/** What may close a name: a quote and a bracket, Markdown's bold, or a terminal's colour code. */
const CLOSE = String.raw`(?:\\{0,7}["'\x60]\]?|\*\*|(?:\x1b|\\u001b)\[[\d;]{0,8}m)?`;
const SPACE = String.raw`[ \t]{0,64}`;
const QUOTE = String.raw`\\{0,7}["']`;
/** The string may be a selector, such as `input[name="password"]`. */
const END_OF_STRING = String.raw`(?:(?:${QUOTE})?\])?${QUOTE}`;
/** What may stand between `=` and its string: a bracket, a conversion, or a formatter's line break. */
const OPEN = String.raw`(?:(?:(?:String::from|Secret\w{0,6}|Some|\[\]byte|Buffer\.from)?\(|\[ ?)(?=${QUOTE})|\r?\n {1,64}(?=["'][^\n:"']{1,400}["'][;,]?$))?`;
const NEXT_LINE = String.raw`(?:\s|\\[nr]){0,64}(?:\d{1,9}[\t→] {0,64})?(?:[+-] {1,64})?`;
/** One line break, with the next line's number or diff mark. */
export const NEW_LINE = String.raw`(?:\r?\n|\\n)(?: {0,8}\d{1,9}[\t→]|\+)?`;
/** Line breaks, perhaps with a code fence, and then a line that holds one word with a digit in it. */
const OWN_LINE = String.raw`(?:${NEW_LINE} {0,64}(?:\x60{3})?){1,4}(?=(?=\S{0,32}\d)[A-Za-z\d][\w!@#$%^&*+/=-]{7,400}(?:[\r\n]|\\n|$))`;
/** YAML's anchor or string tag, which is no part of the value. Rust's references look alike. */
const YAML_MARKS = String.raw`(?:(?:&(?!mut |dyn |impl )[\w-]{1,64}|!!str) (?=[^\s=#])){1,2}`;
/** Which of several it is: `password for the staging database`, `API key (read only)`. */
const WHICH = String.raw`(?: for [\w@./'-][\w@./' -]{0,48}?| [([][\w -]{1,24}[)\]])`;
/** What may stand between a name and its value, in Terraform and in what the clouds' tools print as JSON. */
const DESCRIPTIONS = String.raw`(?:(?:(?:description|type|sensitive) {1,16}= (?:(?!\\n)[^\r\n]){1,200}|${QUOTE}(?:[Tt]ype|sensitive|enabled|slotSetting)${QUOTE}: ?(?:${QUOTE}\w{1,32}${QUOTE}|true|false),)${NEXT_LINE}){0,4}`;

export const LINK = new RegExp(
  [
    // `name: X` and then `value: …`, as in Kubernetes, Terraform, HAR and XML settings
    String.raw`${CLOSE}(?:,| \{)?${NEXT_LINE}${DESCRIPTIONS}${CLOSE}(?:(?:Parameter)?[Vv]alue|default)${CLOSE} {0,8}[:=] ?`,
    // `"password": {"value": …}`, as in Terraform's outputs. A `default` there is more often a translation.
    String.raw`${QUOTE}: ?\{${NEXT_LINE}${DESCRIPTIONS}${QUOTE}value${QUOTE}: ?`,
    // `password: string = …`
    String.raw`(?:\??: ?[&\w[\].]{1,32}(?: \| \w{1,16})?| string|\[\d{0,4}\]) = ${OPEN}`,
    // `password: &db …`
    `${CLOSE}: {1,64}${YAML_MARKS}`,
    // A value on a line of its own
    `${CLOSE}(?: is)?:${OWN_LINE}`,
    // `=`, `:`, `:=`, `=>` and the shell's `:-`
    String.raw`${CLOSE}${SPACE}(?:[:?]=|=>|=(?!=|~[ /])|：|:-(?=\w)|:(?![:/])(?:\*\*(?= ))?)${SPACE}${OPEN}`,
    // Comparisons, defaults and calls: `env.PASSWORD ?? '…'`, `define('PASSWORD', '…')`, `setPassword('…')`
    String.raw`(?:${CLOSE}\)? ?(?:[=!]==?|\|\||\?\?|or)|${END_OF_STRING},(?: with:)?|(?:${END_OF_STRING}\)\)?\.(?:fill|type|send_?[Kk]eys))?\()${SPACE}(?=${QUOTE})`,
    // XML
    `(?:${QUOTE})?>`,
    // Prose and tables
    String.raw`(?:(?: for \S{1,40}|${WHICH})? (?:is|was|(?<!pass )to):?|(?: is generated)?${WHICH}:(?! ${QUOTE})| {1,64}(?:[|│–—]|->|<-)) (?=\\?["'\x60]|\S{0,32}\d|\S{10})`,
    // Flags, and settings that take a space
    String.raw`[ \t]{1,64}(?:(?<=(?:-[\w-]{1,64}|password|pass) {1,8})|(?=${QUOTE}|\S{0,32}\d))`,
  ].join('|'),
  'my',
);
