// A coach's practices: the days side by side, and the videos that they come from.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address } from "../api";
import { setDraft, useDraft } from "../drafts";
import { useData } from "../hooks";
import { Confirm } from "../parts/dialog";
import { PracticeVideo } from "../parts/practice_video";
import { Pending } from "../parts/states";
import { FOLDER, type Log, type Practice, type Series, useLog } from "../practice";
import { change, link } from "../store";
import { counted, fileName, sameName } from "../text";
import type { Status } from "../types";

const MEASURES = {
  release_angle: "Release angle",
  release_height: "Release height",
  knee_at_dip: "Knee at the dip",
  elbow_at_set: "Elbow at the set",
};

function VideoChooser(): ComponentChild {
  const typed = useDraft<string>("video folder") ?? "~";
  const { data, error } = useData<{ path: string; folders: string[]; videos: string[] }>(
    address("folders", { path: typed || "~" }),
  );
  const within = (name: string): string => `${data?.path.replace(/\/$/, "")}/${name}`;
  const enter = (path: string): void => setDraft("video folder", path);
  return (
    <section class="panel">
      <h2>Choose a video</h2>
      <div class="bar">
        <input
          class="grow"
          aria-label="Folder of videos"
          value={typed}
          spellcheck={false}
          onInput={(event) => enter(event.currentTarget.value)}
        />
      </div>
      <div class="folders">
        {error && <span class="hint">{error}</span>}
        {data?.videos.map((name) => (
          <a key={name} class="button primary" href={link("practice", { video: within(name) })}>
            ▶ {name}
          </a>
        ))}
        {data && <button onClick={() => enter(data.path.replace(/[^/]+\/?$/, ""))}>↑ Up</button>}
        {data?.folders.slice(0, 300).map((name) => (
          <button key={name} onClick={() => enter(within(name))}>
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}

function scoreText({ throws, made, missed }: Series): string {
  const unseen = throws - made - missed;
  if (unseen === throws) return `${counted(throws, "shot")}, no outcome seen`;
  return `${made} of ${throws} (${unseen ? `${unseen} not seen` : `${Math.round((100 * made) / throws)} %`})`;
}

function measureText(series: Series | undefined, name: string): string {
  const measure = series?.measures.find((one) => one.name === name);
  if (!measure) return "-";
  const text = (value: number): string =>
    measure.unit === "°" ? `${value.toFixed(0)}°` : `${value.toFixed(2)} ${measure.unit}`;
  return text(measure.mean) + (measure.std === null ? "" : ` ± ${text(measure.std)}`);
}

function Days({ name, log, folder }: { name: string; log: Log; folder: string }): ComponentChild {
  const [leaving, setLeaving] = useState<Practice>();
  const own = log.videos.filter((video) => sameName(video.name, name));
  const shot = log.shooters.find((one) => sameName(one.name ?? "", name))?.days ?? [];
  const row = (day: string): ComponentChild => {
    const series = shot.find((one) => one.name === day);
    const videos = own.filter((video) => video.day === day);
    return (
      <tr key={day}>
        <th scope="row">{day}</th>
        <td>{series ? scoreText(series) : "No shots"}</td>
        <td>{videos.reduce((sum, { people }) => sum + people[0].counts.dribbles, 0)}</td>
        {Object.keys(MEASURES).map((measure) => (
          <td key={measure}>{measureText(series, measure)}</td>
        ))}
        <td>
          {videos.map((video) => (
            <div key={video.id} class="bar">
              <a href={link("practice", { video: video.path, id: video.id })}>
                {fileName(video.path)}
              </a>
              <button
                aria-label={`Remove ${fileName(video.path)}`}
                onClick={() => setLeaving(video)}
              >
                Remove
              </button>
            </div>
          ))}
        </td>
      </tr>
    );
  };
  return (
    <section class="panel days">
      <h2>{name}</h2>
      <table>
        <thead>
          <tr>
            {["Day", "Made", "Dribbles", ...Object.values(MEASURES), "Videos"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>{[...new Set(own.map(({ day }) => day))].map(row)}</tbody>
      </table>
      {leaving && (
        <Confirm
          title={`Remove ${fileName(leaving.path)}?`}
          action="Remove it"
          onClose={() => setLeaving(undefined)}
          onConfirm={() => void change("practice/remove", { folder, id: leaving.id })}
        >
          Its timeline and its shots go, with your corrections. The video is not touched.
        </Confirm>
      )}
    </section>
  );
}

export function PracticePage(props: { query: URLSearchParams; status: Status }): ComponentChild {
  const { query, status } = props;
  const { data: log, error, folder } = useLog(status);
  const path = query.get("video");
  if (path) {
    if (!log) return <Pending error={error} />;
    const practice = log.videos.find(({ id }) => id === query.get("id"));
    return <PracticeVideo {...{ path, practice, log, folder }} job={status.job} />;
  }
  const names = (log?.videos ?? [])
    .map(({ name }) => name)
    .filter((name, i, all) => all.findIndex((other) => sameName(name, other)) === i);
  return (
    <>
      <h1>Practice</h1>
      {log ? (
        names.sort().map((name) => <Days key={name} {...{ name, log, folder }} />)
      ) : (
        <Pending error={error} />
      )}
      <VideoChooser />
      <label class="bar start">
        Practices are kept in
        <input
          class="grow"
          value={folder}
          spellcheck={false}
          onChange={(event) => setDraft(FOLDER, event.currentTarget.value || undefined)}
        />
      </label>
    </>
  );
}
