// One video of a practice: marking the player and the rim, and then its timeline and shots.

import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { post } from "../api";
import { setDraft, useDraft } from "../drafts";
import { useLoaded } from "../hooks";
import { ACTIONS, type Hoop, type Log, type OpenVideo } from "../practice";
import type { Outcome, Player, Practice, Spot } from "../practice";
import { change, keyed, link } from "../store";
import { counted, fileName, timeText } from "../text";
import type { Box, Job } from "../types";
import { DragArea, KeyedBox } from "./drawing";
import { fitted, placed } from "./pictures";
import { Pending } from "./states";

const SCREEN_SHARE = 58;

interface Marks {
  name: string;
  day: string;
  at?: Spot;
  hoop?: Hoop;
  // The number of the job that was started with them.
  job?: number;
}

interface Props {
  path: string;
  practice?: Practice;
  log: Log;
  folder: string;
  job: Job | null | undefined;
}

interface Place {
  video: OpenVideo;
  time: number;
  onSeek: (time: number) => void;
}

function frameAt(video: OpenVideo, time: number): string {
  return keyed(`practice/videos/${video.id}/picture`, { time, size: 1280 });
}

function tenths(seconds: number): string {
  return `${timeText(seconds)}.${Math.floor((seconds % 1) * 10)}`;
}

function Slider({ video, time, onSeek }: Place): ComponentChild {
  return (
    <label class="bar start">
      {tenths(time)}
      <input
        class="grow"
        type="range"
        min={0}
        aria-label="Time"
        max={video.seconds}
        step={0.1}
        value={time}
        onChange={(event) => onSeek(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

// Between the two nearest sightings, as the camera may pan.
function Rim({
  rims,
  video,
  time,
}: Omit<Place, "onSeek"> & Pick<Practice, "rims">): ComponentChild {
  const near = rims.filter((rim) => Math.abs(rim.time - time) < 0.52);
  const [before, after] = [near[0], near.at(-1)];
  if (!before || !after) return null;
  const share = before === after ? 0 : (time - before.time) / (after.time - before.time);
  const box = before.box.map((side, i) => side + share * ((after.box[i] ?? side) - side)) as Box;
  return <div class="box rim" style={placed(box, video.size)} />;
}

function Marking(
  props: Place & { marks: Marks; rims: Practice["rims"]; onMark: (part: Partial<Marks>) => void },
): ComponentChild {
  const { video, time, marks, onMark } = props;
  const [byKeys, setByKeys] = useState<"Player" | "Rim">();
  const markPlayer = (x: number, y: number): void => onMark({ at: [time, x, y] });
  const markRim = (box: Box): void => onMark({ hoop: [time, ...box] });
  const [pointed, x = 0, y = 0] = marks.at ?? [];
  const [drawn, ...rim] = marks.hoop ?? [];
  return (
    <>
      <p>
        Click the player. The rim is found by itself; if it is wrong, drag a box around it. By
        keyboard: <button onClick={() => setByKeys("Player")}>Mark the player</button>{" "}
        <button onClick={() => setByKeys("Rim")}>Mark the rim</button>
      </p>
      <div class="picture" style={fitted(video.size, SCREEN_SHARE)}>
        <img src={frameAt(video, time)} alt={`The frame at ${tenths(time)}`} />
        {pointed === time && (
          <div class="box chosen spot" style={placed([x, y, 0, 0], video.size)}>
            <span>{marks.name || "Player"}</span>
          </div>
        )}
        {drawn === time && <div class="box rim" style={placed(rim as Box, video.size)} />}
        {drawn === undefined && <Rim rims={props.rims} video={video} time={time} />}
        <DragArea size={video.size} onDraw={markRim} onTap={(point) => markPlayer(...point)} />
        {byKeys && (
          <KeyedBox
            label={byKeys}
            size={video.size}
            onLeave={() => setByKeys(undefined)}
            onDraw={(box) =>
              byKeys === "Rim" ? markRim(box) : markPlayer(box[0] + box[2] / 2, box[1] + box[3] / 2)
            }
          />
        )}
      </div>
      <Slider {...props} />
    </>
  );
}

// The video, or its frames if this browser cannot play it.
function Screen(props: Place & { rims: Practice["rims"] }): ComponentChild {
  const { video, time, onSeek } = props;
  const [isPlayable, setPlayable] = useState(true);
  const player = useRef<HTMLVideoElement>(null);
  const reported = useRef(0);
  useEffect(() => {
    if (player.current && time !== reported.current) player.current.currentTime = time;
  }, [time]);
  return (
    <>
      <div class="picture" style={fitted(video.size, SCREEN_SHARE)}>
        {isPlayable ? (
          <video
            ref={player}
            controls
            src={keyed(`practice/videos/${video.id}/video`)}
            onTimeUpdate={(event) => onSeek((reported.current = event.currentTarget.currentTime))}
            onError={() => setPlayable(false)}
            onLoadedMetadata={(event) => setPlayable(event.currentTarget.videoWidth > 0)}
          />
        ) : (
          <img src={frameAt(video, time)} alt={`The frame at ${tenths(time)}`} />
        )}
        <Rim {...props} />
      </div>
      {!isPlayable && <Slider {...props} />}
      {!isPlayable && (
        <p class="hint">This browser cannot play the video, so these are its frames.</p>
      )}
    </>
  );
}

function Timeline({ player, video, time, onSeek }: Place & { player: Player }): ComponentChild {
  const length = Math.max(video.seconds, player.timeline.at(-1)?.end ?? 0);
  const share = (seconds: number): string => `${(100 * seconds) / length}%`;
  return (
    <>
      <div class="timeline" role="group" aria-label="Timeline">
        {player.timeline.map(({ class: action, start, end, running }) => {
          const label = `${action}${running ? ", running" : ""}, from ${tenths(start)}`;
          return (
            <button
              key={start}
              class={running ? `${action} running` : action}
              style={{ left: share(start), width: share(end - start) }}
              title={label}
              aria-label={label}
              onClick={() => onSeek(start)}
            />
          );
        })}
        <div class="now" style={{ left: share(time) }} />
      </div>
      <div class="bar start">
        {[...ACTIONS, "running"].map((action) => (
          <span key={action} class="legend">
            <i class={action} /> {action} {(player.seconds[action] ?? 0).toFixed(1)} s
          </span>
        ))}
      </div>
    </>
  );
}

function Shots(
  props: Pick<Props, "log" | "folder"> & Pick<Place, "onSeek"> & { practice: Practice },
): ComponentChild {
  const { practice, log, folder, onSeek } = props;
  const [{ shots, counts }] = practice.people;
  // A row that was deleted from the sheet is no shot.
  const kept = shots.filter(({ id }) => log.results[id] !== undefined);
  const made = kept.filter(({ id }) => log.results[id] === "made").length;
  const correct = (id: string, result: Outcome): void =>
    void change("practice/correct", { folder, throw: id, result });
  return (
    <>
      <h2>
        Made {made} of {counted(kept.length, "shot")}; {counted(counts.dribbles, "dribble")},{" "}
        {counted(counts.passes, "pass", "passes")}
      </h2>
      {shots.length === 0 && <p class="hint">No ball was seen to fly from this player’s hands.</p>}
      <ol class="shots">
        {kept.map(({ id, time, result: seen, free_throw: isFree }, i) => (
          <li key={id} class="bar start">
            <button onClick={() => onSeek(Math.max(time - 0.5 / practice.speed, 0))}>
              Shot {i + 1} at {tenths(time)}
            </button>
            {(["made", "missed"] as const).map((result) => (
              <button
                key={result}
                class={log.results[id] === result ? "primary" : undefined}
                aria-pressed={log.results[id] === result}
                aria-label={`Shot ${i + 1} ${result}`}
                onClick={() => correct(id, log.results[id] === result ? seen : result)}
              >
                {result}
              </button>
            ))}
            <span class="hint">
              {[
                isFree && "free throw",
                log.results[id] === null && "outcome not seen",
                log.results[id] !== seen && "corrected",
              ]
                .filter(Boolean)
                .join(", ")}
            </span>
          </li>
        ))}
      </ol>
      {practice.speed !== 1 && (
        <p class="hint">
          By the ball’s fall, the video runs at {practice.speed.toFixed(1)} times the speed of life.
          The measures allow for that.
        </p>
      )}
    </>
  );
}

function Opened({
  video,
  practice,
  log,
  folder,
  job,
}: Props & { video: OpenVideo }): ComponentChild {
  const subject = `marks of ${video.path} ${practice?.id ?? ""}`;
  const today = new Date().toLocaleDateString("sv"); // Swedish dates are ISO's.
  const draft = useDraft<Marks>(subject);
  const marks =
    draft ??
    (practice
      ? undefined
      : { name: "", day: /^\d+-\d+-\d+/.exec(video.taken ?? "")?.[0] ?? today });
  const [time, onSeek] = useState(0);
  const place = { video, time, onSeek };
  const jump = (to: number): void => {
    onSeek(to);
    scrollTo(0, 0);
  };
  const mark = (part: Partial<Marks>): void => setDraft(subject, { ...marks, ...part });

  const done = job?.number === marks?.job && job?.state === "done" ? job.result?.id : undefined;
  useEffect(() => {
    if (!done) return;
    location.replace(link("practice", { video: video.path, id: done }));
    setDraft(subject, undefined);
  }, [done]);

  if (!marks && practice) {
    const { name, day, at, hoop } = practice;
    return (
      <>
        <Screen {...place} rims={practice.rims} />
        <Timeline {...place} player={practice.people[0]} />
        <Shots {...{ practice, log, folder }} onSeek={jump} />
        <button onClick={() => mark({ name, day, at, hoop: hoop ?? undefined })}>
          Correct the player or the rim
        </button>
      </>
    );
  }
  if (!marks) return null;
  const analyse = async (): Promise<void> => {
    const { name, day, at, hoop } = marks;
    const body = { folder, video: video.id, name, day, at, hoop, replaces: practice?.id };
    mark({ job: (await change<Job>("jobs/practice", body))?.number });
  };
  return (
    <>
      <Marking {...place} marks={marks} rims={practice?.rims ?? []} onMark={mark} />
      <form
        class="bar start"
        onSubmit={(event) => {
          event.preventDefault();
          void analyse();
        }}
      >
        <input
          aria-label="Player’s name"
          placeholder="Player’s name"
          list="names"
          value={marks.name}
          onInput={(event) => mark({ name: event.currentTarget.value })}
        />
        <input
          type="date"
          aria-label="Day"
          required
          value={marks.day}
          onChange={(event) => mark({ day: event.currentTarget.value })}
        />
        <button
          class="primary"
          disabled={!marks.at || !marks.name.trim() || job?.state === "running"}
        >
          Analyse
        </button>
        {marks.hoop && (
          <button type="button" onClick={() => mark({ hoop: undefined })}>
            Drop my rim
          </button>
        )}
        {practice && (
          <button type="button" onClick={() => setDraft(subject, undefined)}>
            Cancel
          </button>
        )}
        <span class="hint">
          {marks.at
            ? `The player is marked at ${tenths(marks.at[0])}.`
            : "No player is marked yet."}
        </span>
      </form>
    </>
  );
}

export function PracticeVideo(props: Props): ComponentChild {
  const { path, practice } = props;
  const loading = useLoaded(path, () => post<OpenVideo>("practice/open", { path }));
  return (
    <>
      <div class="bar">
        <h1>{practice ? `${practice.name}, ${practice.day}` : fileName(path)}</h1>
        <a class="button" href={link("practice")}>
          All practices
        </a>
      </div>
      {loading.data ? <Opened {...props} video={loading.data} /> : <Pending {...loading} />}
    </>
  );
}
