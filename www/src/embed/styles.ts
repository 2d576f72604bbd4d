import { css } from "lit";

/** The font and the colour scheme are the host page's. */
export const STYLES = css`
  :host {
    display: block;
  }

  :host([hidden]) {
    display: none;
  }

  [part="panel"] {
    --tone: CanvasText;
    padding: 0.8em 1em;
    border: 1px solid color-mix(in srgb, var(--tone) 25%, Canvas);
    border-radius: 10px;
    background: color-mix(in srgb, var(--tone) 5%, Canvas);
    color: CanvasText;
    overflow-wrap: anywhere;

    &.fail,
    .fail {
      --tone: light-dark(#b3261e, #ff9d94);
    }

    &.pass_with_warnings,
    .warn,
    .waived {
      --tone: light-dark(#835400, #f0c062);
    }

    &.incomplete,
    .incomplete,
    .uncertain {
      --tone: light-dark(#5d3fb0, #c3b0ff);
    }

    &.pass {
      --tone: light-dark(#19693d, #7ad7a0);
    }
  }

  p,
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .headline,
  strong {
    color: var(--tone);
    font-weight: 700;
  }

  .headline {
    font-size: 1.1em;
  }

  li,
  .actions {
    margin-top: 0.7em;
  }

  .fix {
    display: block;
    opacity: 0.75;
  }

  progress {
    width: 100%;
  }

  button {
    padding: 0.25em 0.7em;
    font: inherit;
  }
`;
