FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

# dist/ holds everything that the server needs, so there is no node_modules to install.
FROM node:20-bookworm-slim
WORKDIR /opt/beckon
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/bin bin
COPY --from=build /source/dist dist
COPY --from=build /source/prisma/migrations prisma/migrations
RUN ln -s /opt/beckon/bin/beckon.js /usr/local/bin/beckon && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production BECKON_HOST=0.0.0.0 BECKON_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 4680
HEALTHCHECK --interval=15s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.BECKON_PORT || process.env.PORT || 4680}/api/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["beckon"]
CMD ["serve"]
