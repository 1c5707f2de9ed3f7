// One blurred copy, with each face that it hides or shows, to be put right.

import type { ComponentChild, CSSProperties } from "preact";
import { useState } from "preact/hooks";
import { draftOf, setDraft, useDraft } from "../drafts";
import { change, keyed, useStore } from "../store";
import { counted, timeText } from "../text";
import type { Box, Copy, Mask, Size } from "../types";
import { Download } from "./download";
import { DragArea, KeyedBox } from "./drawing";
import { fitted, placed } from "./pictures";

// From the most doubtful to the surest.
const REASONS: Record<Mask["reason"], string> = {
  resembles: "Alike",
  doubtful: "Maybe a face",
  unknown: "Unknown",
  recognised: "Recognised",
  not_a_face: "Not a face",
  labelled: "Labelled",
  chosen: "Your choice",
};

interface Changes {
  flipped: number[];
  drawn: { box: Box; time?: number }[];
}

const UNCHANGED: Changes = { flipped: [], drawn: [] };
const keyOf = ({ id }: Copy): string => `copy ${id}`;

export function hasChanges(copy: Copy): boolean {
  const { flipped, drawn } = draftOf<Changes>(keyOf(copy)) ?? UNCHANGED;
  return flipped.length + drawn.length > 0;
}

function boxAt({ box, boxes = [], start = 0, end = Infinity }: Mask, time: number): Box | null {
  if (time < start || time >= end) return null;
  const next = boxes.findIndex(([at]) => at > time);
  const [before, after] = [boxes.at(next < 0 ? -1 : Math.max(next - 1, 0)), boxes.at(next)];
  if (!before || !after) return box;
  const share = before === after ? 0 : (time - before[0]) / (after[0] - before[0]);
  return before.map((from, i) => from + share * ((after[i] ?? from) - from)).slice(1) as Box;
}

// Moves and enlarges a whole picture so that the face fills a square.
function cropped([x, y, width, height]: Box, [across, down]: Size): CSSProperties {
  const side = 1.5 * Math.max(width, height);
  const corner = [side / 2 - x - width / 2, side / 2 - y - height / 2] as const;
  return placed([...corner, across, down], [side, side]);
}

function Timeline(props: {
  frame: number;
  frames: number;
  time: number;
  onChange: (frame: number) => void;
}): ComponentChild {
  const { frame, frames, time, onChange } = props;
  return (
    <div class="bar start frame-steps">
      <button class="step" disabled={frame === 0} onClick={() => onChange(frame - 1)}>
        ‹ Frame
      </button>
      <input
        type="range"
        aria-label="Frame"
        max={frames - 1}
        value={frame}
        onChange={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
      <button class="step" disabled={frame >= frames - 1} onClick={() => onChange(frame + 1)}>
        Frame ›
      </button>
      <span class="hint">{timeText(time)}</span>
    </div>
  );
}

export function CopyCheck({ copy }: { copy: Copy }): ComponentChild {
  const { id, media, size, seconds, frames } = copy;
  const isBusy = useStore().status?.job?.state === "running";
  const { flipped, drawn } = useDraft<Changes>(keyOf(copy)) ?? UNCHANGED;
  const frame = useDraft<number>(`frame of ${media}`) ?? 0;
  const [drawing, setDrawing] = useState<"pointer" | "keys">();

  const pace = seconds && frames ? seconds / frames : 0;
  const time = (frame + 0.25) * pace; // Well within the frame, however times were rounded.
  const seek = (to: number): void => setDraft(`frame of ${media}`, to);
  const doubt = ({ reason }: Mask): number => Object.keys(REASONS).indexOf(reason);
  const masks = [...copy.hidden, ...copy.visible].sort(
    (a, b) => doubt(a) - doubt(b) || a.confidence - b.confidence,
  );
  const isHidden = ({ was, number }: Mask): boolean =>
    (was === "hidden") !== flipped.includes(number);
  const stateOf = (mask: Mask): string => (isHidden(mask) ? "Hidden" : "Visible");
  const label = (mask: Mask): string =>
    `Face ${mask.number}, ${mask.name ?? REASONS[mask.reason]}: ${stateOf(mask)}`;

  const flip = ({ number }: Mask): void =>
    setDraft(keyOf(copy), {
      drawn,
      flipped: flipped.includes(number)
        ? flipped.filter((one) => one !== number)
        : [...flipped, number],
    });
  const draw = (box: Box): void => {
    setDraft(keyOf(copy), { flipped, drawn: [...drawn, seconds ? { box, time } : { box }] });
    setDrawing(undefined);
  };
  const apply = (): void =>
    void change("jobs/correct", {
      copy: id,
      hidden: [...masks.filter(isHidden), ...drawn],
      visible: masks.filter((mask) => !isHidden(mask)),
    });

  // The smaller lie on top, so that each can be reached.
  const inView = masks
    .flatMap((mask) => {
      const box = boxAt(mask, time);
      return box ? { mask, box } : [];
    })
    .sort((a, b) => b.box[2] - a.box[2]);
  const changes = flipped.length + drawn.length;
  return (
    <div class="viewer">
      <div>
        <div class="picture" style={fitted(size, 62)}>
          <img src={keyed(`copies/${id}/picture`, { time })} alt="The copy" />
          {inView.map(({ mask, box }) => (
            <button
              key={mask.number}
              class={isHidden(mask) ? "box chosen" : "box"}
              style={placed(box, size)}
              tabIndex={-1}
              aria-hidden
              title={label(mask)}
              onClick={() => flip(mask)}
            />
          ))}
          {drawn
            .filter((one) => (one.time ?? time) === time)
            .map(({ box }) => (
              <div key={box.join()} class="box draft" style={placed(box, size)} />
            ))}
          {drawing && <DragArea size={size} onDraw={draw} />}
          {drawing === "keys" && (
            <KeyedBox size={size} onDraw={draw} onLeave={() => setDrawing(undefined)} />
          )}
        </div>
        {!!frames && <Timeline frame={frame} frames={frames} time={time} onChange={seek} />}
        <div class="bar start">
          <button
            aria-pressed={!!drawing}
            onClick={({ detail }) => setDrawing(drawing ? undefined : detail ? "pointer" : "keys")}
          >
            {drawing ? "Drag a box round the face" : "Hide a missed face"}
          </button>
          {changes > 0 ? (
            <>
              <button class="primary" disabled={isBusy} onClick={apply}>
                Apply {counted(changes, "change")}
              </button>
              <button onClick={() => setDraft(keyOf(copy), undefined)}>Drop the changes</button>
            </>
          ) : (
            <Download href={keyed(`copies/${id}/file`)} name={copy.copy}>
              Download this copy
            </Download>
          )}
        </div>
        {copy.incomplete && <p role="alert">This copy is incomplete: {copy.incomplete}</p>}
      </div>
      <aside>
        <p class="hint">
          {masks.filter(isHidden).length + drawn.length} hidden,{" "}
          {masks.filter((mask) => !isHidden(mask)).length} visible. Click a face to flip it. The
          doubtful come first.
        </p>
        <div class="masks">
          {masks.map((mask) => (
            <div key={mask.number}>
              <button
                class={isHidden(mask) ? "tile no" : "tile yes"}
                aria-label={label(mask)}
                onClick={() => flip(mask)}
              >
                <img
                  loading="lazy"
                  src={keyed(`media/${media}/picture`, { time: mask.time ?? mask.start ?? 0 })}
                  style={cropped(mask.box, size)}
                  alt=""
                />
                <span class="badge">{stateOf(mask)}</span>
              </button>
              <small class="hint" title={REASONS[mask.reason]}>
                {mask.name ?? REASONS[mask.reason]}
              </small>
              {pace > 0 && (
                <button
                  class="quiet"
                  onClick={() => seek(Math.round((mask.time ?? mask.start ?? 0) / pace))}
                >
                  {timeText(mask.start ?? 0)}–{timeText(mask.end ?? seconds ?? 0)}
                </button>
              )}
            </div>
          ))}
        </div>
      </aside>
    </div>
  );
}
