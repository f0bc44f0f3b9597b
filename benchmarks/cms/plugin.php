<?php
// WordPress must neither call home nor send mail.
add_filter('pre_http_request', fn () => new WP_Error('offline', 'This site is offline'));
add_filter('pre_wp_mail', '__return_false');

add_filter('language_attributes', fn () => 'lang="de-DE"');

// What a school's plug-ins add: a type of post and a field that only the API shows.
add_action('init', function () {
    register_post_type('aushang', ['public' => false, 'show_in_rest' => true, 'rest_namespace' => 'schule/v1']);
    register_post_meta('post', 'ansprechperson', ['show_in_rest' => true, 'single' => true]);
});

// Others repeat a post's text without its tags: for search engines, and in a field of the API.
function summary($id) {
    $text = post_password_required($id) ? '' : get_post($id)->post_content;
    return wp_strip_all_tags(explode('<!--nextpage-->', $text)[0]);
}
add_action('wp_head', function () {
    if (is_singular()) printf('<meta property="og:description" content="%s">', esc_attr(summary(get_the_ID())));
});
add_action('rest_api_init', function () {
    register_rest_field('post', 'summary', ['get_callback' => fn ($post) => summary($post['id'])]);
});
