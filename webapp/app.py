"""The application factory."""

import pkgutil
from importlib import import_module
from typing import Any

from flask import Flask
from whitenoise import WhiteNoise

from webapp import pages
from webapp.folders import STATIC, TEMPLATES
from webapp.settings import Settings
from webapp.storage.connections import connect
from webapp.web.errors import handle_errors, route
from webapp.web.security import protect
from webapp.web.templating import add_template_helpers


class _App(Flask):
    def log_exception(self, exc_info: Any) -> None:
        self.logger.error("%s failed", route(), exc_info=exc_info)


def create_app(settings: Settings, with_pages: bool = True) -> Flask:
    """Commands and workers that serve no page start sooner without `with_pages`."""
    app = _App("webapp", template_folder=TEMPLATES, static_folder=STATIC)
    app.config["DOTLAB"] = settings
    app.json.sort_keys = False  # type: ignore[attr-defined]
    connect(app, settings)
    if with_pages:
        # Each participant fetches some forty small files, which this serves without Flask.
        app.wsgi_app = WhiteNoise(app.wsgi_app, STATIC, "static")  # type: ignore[method-assign]
        protect(app, settings.proxies)
        handle_errors(app)
        add_template_helpers(app)
        for module in pkgutil.iter_modules(pages.__path__, f"{pages.__name__}."):
            app.register_blueprint(import_module(module.name).blueprint)
    return app
