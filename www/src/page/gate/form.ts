import { notices } from "../state/notices.ts";

export type Answer = (name: string) => string;

/** A submit handler that gives `act` the form's trimmed answers, and shows a refusal beside the form's button. */
export function submitting(act: (answer: Answer, data: FormData) => Promise<unknown>): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const data = new FormData(form, event.submitter);
    const output = form.querySelector("output");
    output?.replaceChildren();
    act((name) => String(data.get(name) ?? "").trim(), data).catch((error: Error) => {
      const refusal = `Not recorded: ${error.message}`;
      if (output?.isConnected) output.replaceChildren(refusal);
      else notices.show(refusal);
    });
  };
}
