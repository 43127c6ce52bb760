// The system's theme holds until the user picks the other one.

const STORED = 'o2.theme';

export function applyTheme() {
    document.documentElement.style.colorScheme = localStorage.getItem(STORED) ?? '';
}

export function toggleTheme() {
    if (localStorage.getItem(STORED)) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark');
    applyTheme();
}
