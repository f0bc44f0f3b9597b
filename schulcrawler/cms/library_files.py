"""Tells the files that came with a CMS, a theme or a library from those that the site's owner wrote."""

import re

_FOLDER = re.compile(
    r"""/(?: wp-includes | wp-content/(?:themes|plugins|mu-plugins|languages|cache)
           | typo3conf/ext | typo3/sysext | typo3temp | _assets
           | media/(?:system|vendor|jui|templates|(?:com|mod|plg)_\w+) | lib/(?:tpl|plugins|scripts|styles|images)
           | node_modules | bower_components | vendor )/""",
    re.VERBOSE,
)
# As the name of a folder, these may also be a school's own words. They count for scripts and style sheets only.
_CODE = re.compile(
    r"""/(?:themes?|templates|plugins|modules|bundles|libs?|libraries|vendors)/[^?]*\.(?:m?js|css|map|svg)(?:\?|$)
      | /(?:jquery|bootstrap|modernizr|mootools|font-?awesome|normalize|leaflet)[\w./-]*\.(?:js|css)(?:\?|$)
      | \.min\.(?:js|css)(?:\?|$) | /lib/exe/(?:js|css|jquery)\.php | /load\.php\?""",
    re.VERBOSE | re.IGNORECASE,
)


def is_library_file(url: str) -> bool:
    return bool(_FOLDER.search(url) or _CODE.search(url))
