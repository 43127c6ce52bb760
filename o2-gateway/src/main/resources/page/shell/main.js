import { html, render } from '../lib/preact.js';
import { canKeepNumbers } from '../core/json.js';
import { user } from '../core/session.js';
import { App } from './app.js';
import { onKey } from './keys.js';
import { SignIn } from './sign-in.js';
import { applyTheme } from './theme.js';

function draw() {
    applyTheme();
    render(user() ? html`<${App} key=${user()} />` : html`<${SignIn} />`, document.body);
}

document.body.replaceChildren();
if (canKeepNumbers) {
    addEventListener('hashchange', draw);
    addEventListener('storage', draw);
    addEventListener('keydown', onKey);
    draw();
} else {
    document.body.append('This browser would round large numbers. Use one from 2025 or later.');
}
