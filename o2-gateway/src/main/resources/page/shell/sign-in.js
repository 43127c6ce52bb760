import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { signIn } from '../core/session.js';

export function SignIn() {
    const [{ waiting, error }, setState] = useState({});
    const form = useRef();
    useLayoutEffect(() => form.current.elements.user.focus(), []);
    const submit = event => {
        event.preventDefault();
        const { user, password } = form.current.elements;
        setState({ waiting: true });
        signIn(user.value.trim(), password.value).catch(failure => setState({ error: failure }));
    };
    return html`
        <form class="sign-in fields" ref=${form} onSubmit=${submit}>
            <h1><img src="page/style/icon.svg" alt="" />Sign in to o2</h1>
            <label>User<input name="user" autocomplete="username" autocapitalize="off" required /></label>
            <label>Password<input name="password" type="password" autocomplete="current-password" required /></label>
            ${error && html`<p class="bad" role="alert">${error.message}</p>`}
            <button class="primary" disabled=${waiting}>Sign in</button>
        </form>`;
}
