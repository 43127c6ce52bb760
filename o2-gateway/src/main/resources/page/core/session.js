// Who is signed in. The server's cookie counts only with a key from this origin's storage: see Sessions.java.

const STORED = 'o2.session';
const KEY_HEADER = 'O2-Session-Key';

const stored = () => JSON.parse(localStorage.getItem(STORED)) ?? {};

function store(session) {
    localStorage.setItem(STORED, JSON.stringify(session));
    dispatchEvent(new Event('storage'));
}

export const user = () => stored().user;

export const sessionHeaders = () => ({ [KEY_HEADER]: stored().key ?? '' });

export const base64 = text => btoa(Array.from(new TextEncoder().encode(text), byte => String.fromCharCode(byte)).join(''));

export async function signIn(name, password) {
    const key = crypto.getRandomValues(new BigUint64Array(4)).join('-');
    const response = await fetch('auth/session', {
        method: 'POST',
        headers: { [KEY_HEADER]: key, Authorization: `Basic ${base64(`${name}:${password}`)}` },
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(reply.message);
    store({ key, user: reply.user });
}

export const forgetSession = () => store({});

/** Without its key the cookie is dead, so this also works while the server is away. */
export function signOut() {
    const headers = sessionHeaders();
    forgetSession();
    location.hash = '';
    fetch('auth/session', { method: 'DELETE', headers }).catch(() => {});
}
