// A link and a QR code for each person's seat.

import { useEffect, useState } from "preact/hooks";
import { ask } from "../connection";
import { say } from "../words";
import { Dialog } from "./dialog";

type Link = { seat: number; link: string; code: string };
type Props = { id: string; players: string[]; phones: number[]; onClose: () => void };

export function Invitations({ id, players, phones, onClose }: Props) {
  const [links, setLinks] = useState<Link[] | null>();
  useEffect(() => void ask<Link[] | null>("table/links", { id }).then(setLinks, onClose), [id]);
  return (
    <Dialog title={say("play/invite")} onClose={onClose}>
      {links !== undefined && <p>{say(links ? "play/invite-help" : "play/not-shared")}</p>}
      <ul class="invitations">
        {links?.map(({ seat, link, code }) => (
          <li key={seat}>
            <h3>{players[seat]}</h3>
            <img src={code} alt={say("play/code-of", { player: players[seat] ?? "" })} />
            <a href={link} target="_blank" rel="noreferrer">
              {say("play/link")}
            </a>
            <span role="status" class={phones.includes(seat) ? "seated" : ""}>
              {phones.includes(seat)
                ? say("play/seated", { count: phones.filter((one) => one === seat).length })
                : say("play/not-seated")}
            </span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
